import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { bash, say, workflowScript } from '@amelia/scripted-model';
import { meetingOf } from '../support/agent.ts';
import { type Figure, timeMs } from '../support/figures.ts';
import { Installation } from '../../support/installation.ts';

const STEPS = 10;

/** Each instance has its own data directory and folder. */
export async function headlessInstances(count: number, { short }: { short: boolean }): Promise<Figure> {
  return {
    name: `${count} headless instances at once`,
    value: await atOnceMs(count),
    unit: 'ms',
    baseline: short ? undefined : { name: 'one alone', value: await atOnceMs(1) },
  };
}

async function atOnceMs(count: number): Promise<number> {
  await using stack = new AsyncDisposableStack();
  const instances: Installation[] = [];
  while (instances.length < count)
    instances.push(stack.use(await Installation.create({ layout: 'embedded' })));

  const meet = meetingOf(count);
  return await timeMs(() =>
    Promise.all(instances.map((amelia, number) => runHeadless(amelia, `instance-${number}`, meet))),
  );
}

async function runHeadless(amelia: Installation, name: string, meet: () => Promise<void>): Promise<void> {
  const workspace = join(amelia.folder, 'workspace');
  mkdirSync(workspace);
  amelia.model.script = workflowScript({
    async developer({ step }) {
      if (step === 0) await meet();
      return step < STEPS ? bash(`echo ${name} ${step} >> steps.txt`) : say('Done.');
    },
  });
  const { status, stderr } = await amelia.cli(['headless', 'run', '--task', name, '--workspace', workspace]);
  if (status !== 0) throw new Error(`${name} exited with ${status}:\n${stderr}`);

  const written = readFileSync(join(workspace, 'steps.txt'), 'utf8');
  const wanted = Array.from({ length: STEPS }, (_, step) => `${name} ${step}\n`).join('');
  if (written !== wanted) throw new Error(`${name} left the wrong file:\n${written}`);
}
