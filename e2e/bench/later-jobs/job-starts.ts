import type { ProfileChanges } from '@amelia/contracts';
import {
  approve,
  bash,
  say,
  type ScriptedReply,
  type ScriptedRole,
  submitPlan,
  workflowScript,
} from '@amelia/scripted-model';
import type { Workflow } from '../../support/api.ts';
import { Installation } from '../../support/installation.ts';
import type { Database } from '../support/benchmark.ts';
import type { Figure } from '../support/figures.ts';

const SPEED_UP = 5;
const PATIENCE_MS = 300_000;
const PLAN = { goal: 'Greet.', tasks: [{ title: 'Greet', description: 'Change the greeting.', files: [] }] };

// Files of 8 KB, 25 to a package, which compress about as well as code does.
const INSTALLER = `
  import { randomBytes } from 'node:crypto';
  import { mkdirSync, writeFileSync } from 'node:fs';
  const line = () => \`export const name_\${randomBytes(8).toString('hex')} = require('./index.js').default ?? null;\\n\`;
  for (let file = 0; file < Number(process.argv[2]); file++) {
    const folder = \`node_modules/package-\${Math.floor(file / 25)}\`;
    mkdirSync(folder, { recursive: true });
    writeFileSync(\`\${folder}/\${file}.js\`, Array.from({ length: 110 }, line).join(''));
  }`;
const FILES = { '.gitignore': 'node_modules\n', 'install.mjs': INSTALLER, 'src/greeting.txt': 'Hello\n' };

interface Setup {
  readonly seconds: number;
  readonly files: number;
}

/** The baseline is a first job that takes no snapshot, so that the time for taking one flatters nothing. */
export async function laterJobs(layout: Database, { seconds, files }: Setup): Promise<Figure[]> {
  await using amelia = await Installation.start({ layout });
  const askedAtMs = new Map<ScriptedRole, number>();
  const noting = (role: ScriptedRole, replies: ScriptedReply[]) => (): ScriptedReply[] => {
    if (!askedAtMs.has(role)) askedAtMs.set(role, Date.now());
    return replies;
  };
  amelia.model.script = workflowScript({
    architect: noting('architect', [submitPlan(PLAN)]),
    developer: noting('developer', [bash('echo Welcome > src/greeting.txt'), say('Done.')]),
    reviewer: noting('reviewer', [approve()]),
  });

  async function planned(settings: ProfileChanges): Promise<Workflow> {
    askedAtMs.clear();
    const workflow = await amelia.workflow(amelia.repository(FILES), {
      setup_command: `sleep ${seconds} & node install.mjs ${files}; wait`,
      test_command: `test $(find node_modules -type f | wc -l) = ${files}`,
      ...settings,
    });
    await workflow.reaches('blocked', PATIENCE_MS);
    return workflow;
  }
  async function startMs(workflow: Workflow, role: ScriptedRole): Promise<number> {
    const job = (await workflow.jobs()).find((one) => one.role === role);
    return (askedAtMs.get(role) ?? NaN) - Date.parse(job?.created_at ?? '');
  }

  const plain = await planned({ reuse_setup: false });
  const baseline = { name: 'first job, with no snapshot', value: await startMs(plain, 'architect') };
  const workflow = await planned({});
  await workflow.approvePlan();
  await workflow.reaches('completed', PATIENCE_MS);

  const figure = async (name: string, role: ScriptedRole): Promise<Figure> => ({
    name: `Queued to first model request: ${name}`,
    value: await startMs(workflow, role),
    unit: 'ms',
    baseline,
  });
  const target = { kind: 'speed-up', atLeast: SPEED_UP } as const;
  const setups = (await workflow.events()).filter(({ event_type }) => event_type === 'setup_completed');
  return [
    await figure('Architect, which takes the snapshot', 'architect'),
    { ...(await figure('Developer', 'developer')), target },
    { ...(await figure('Reviewer', 'reviewer')), target },
    {
      name: 'Later jobs that started from the snapshot',
      value: setups.filter(({ data }) => data.from_snapshot).length,
      unit: 'count',
      target: { kind: 'floor', atLeast: 2 },
    },
  ];
}
