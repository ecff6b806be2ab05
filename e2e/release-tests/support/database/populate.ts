import { lessonListSchema, workflowCreatedSchema, workflowListSchema } from '@amelia/contracts';
import {
  approve,
  askHuman,
  awaitEvent,
  bash,
  consultOracle,
  loadSkill,
  requestChanges,
  say,
  spawnAgent,
  submitPlan,
  submitReport,
  treeScript,
  workflowScript,
  writeFile,
  type ScriptedReply,
  type WorkflowScriptOptions,
  roleOf,
} from '@amelia/scripted-model';
import { type Api, succeeded, Workflow } from '../../../support/api.ts';
import { allHandled } from '../../../support/deliveries.ts';
import { eventually } from '../../../support/eventually.ts';
import type { GitHubRepository, GitHubStandIn } from '../../../support/github/index.ts';
import type { Team } from '../../../support/oidc/team.ts';
import { Repository } from '../../../support/repository.ts';
import { Run } from '../../../support/run.ts';

export interface World {
  team: Team;
  github: GitHubStandIn;
  hosted: GitHubRepository;
  worktree: Repository;
}

const NOTES = '# Notes\n\n## Greetings\n\nGreet in German: Grüße, 世界.\n';

/** Uses an installation as a team would, until every table has rows. It ends with a plan that waits for approval. */
export async function populate(world: World): Promise<void> {
  const { team } = world;
  const { api } = await team.signIn('admin', ['admins']);
  await configure(world, api);
  await makeDirectRuns(world, api);
  await makePullRequest(world, api);
  await makeWorkflows(world, api);
}

async function configure({ team, hosted }: World, api: Api): Promise<void> {
  const send = async (method: string, path: string, body: unknown): Promise<unknown> =>
    succeeded(await api.request(method, path, body));
  const profile = { model: 'scripted/model', confine: 'off', test_command: 'test -f README.md' };
  const roles = { oracle: { driver: 'api', model: 'scripted/model' } };
  await send('POST', '/profiles', { name: 'local', ...profile, roles, activate: true });
  await send('POST', '/profiles', { name: 'hosted', ...profile, deliver: 'pull-request' });
  await send('POST', '/repositories', { url: hosted.url, profile: 'hosted' });
  await send('PATCH', '/settings', { max_concurrent: 7 });
  await send('PUT', '/prices', { model: 'scripted/model', input: '3', output: '15' });
  await send('PUT', '/budgets', { period: 'month', limit_usd: '500' });
  await send('POST', '/tokens', { name: 'A program', role: 'member' });
  await send('PUT', '/knowledge/embeddings', { driver: 'openai', dimensions: 16 });
  await send('POST', '/knowledge?name=notes.md', NOTES);
  new Repository(team.amelia.dataDirectory).write({
    'AGENTS.md': 'Be brief.\n',
    'skills/greet/SKILL.md': '---\ndescription: Greets.\n---\nSay hello.\n',
  });
}

async function makeDirectRuns({ team, worktree }: World, api: Api): Promise<void> {
  const keep = {
    calls: [{ name: 'keep_artifact', arguments: { path: 'greeting.txt', description: 'The greeting' } }],
  };
  const tree = treeScript({
    main: [loadSkill('greet'), spawnAgent('writer'), awaitEvent(), keep, say('Greeted.')],
    writer: [writeFile('greeting.txt', 'Grüße\n'), say('Written.')],
  });
  const lesson = { title: 'Greet first', text: 'The skill says how.', steps: [1] };
  const others = workflowScript({ critic: [submitReport({ lessons: [lesson] })] });
  team.amelia.model.script = (request) => (roleOf(request) === 'developer' ? tree : others)(request);

  const worktree_path = worktree.path;
  await (
    await Run.start(api, { kind: 'agent', task: 'Write a greeting', worktree_path })
  ).reaches('completed');
  const { id } = await eventually(
    'a lesson',
    async () => lessonListSchema.parse(succeeded(await api.get('/lessons'))).lessons[0],
  );
  succeeded(await api.post(`/lessons/${id}/accept`));
  await (
    await Run.start(api, { kind: 'oracle', question: 'Why greet?', worktree_path })
  ).reaches('completed');
  await (await Run.start(api, { kind: 'brainstorm', topic: 'A farewell', worktree_path })).reaches('blocked');
}

async function makePullRequest({ team, github, hosted }: World, api: Api): Promise<void> {
  team.amelia.model.script = workflowScript({});
  github.webhooks.url = `${team.amelia.urlsOf('api')[0]}/api/webhooks/github`;
  await github.person('maintainer').create(hosted, { title: 'Leave a note', labels: ['amelia'] });
  const { id } = await eventually(
    "the issue's workflow",
    async () => workflowListSchema.parse(succeeded(await api.get('/workflows'))).workflows[0],
  );
  const workflow = new Workflow(api, id);
  await workflow.approvePlan();
  await workflow.reaches('completed');
  await allHandled(api);
}

async function makeWorkflows({ team, worktree }: World, api: Api): Promise<void> {
  const create = async (issue_id: string, turns: WorkflowScriptOptions, start = true): Promise<Workflow> => {
    team.amelia.model.script = workflowScript(turns);
    const request = { issue_id, task_title: `Do ${issue_id}`, worktree_path: worktree.path, start };
    return new Workflow(
      api,
      workflowCreatedSchema.parse(succeeded(await api.post('/workflows', request))).id,
    );
  };

  const finished = await create('FINISHED', {
    architect: [consultOracle('One task or two?'), planOf('Begin', 'End')],
    reviewer: ({ task, round }) => (task === 1 && round === 1 ? requestChanges('Once more') : approve()),
  });
  await finished.reaches('awaiting_approval');
  succeeded(await finished.act('reject', { feedback: 'Think again.' }));
  await finished.reaches('awaiting_approval');
  succeeded(await finished.act('steer', { message: 'Mind the umlauts.' }));
  await finished.approvePlan();
  await finished.reaches('completed');

  const failed = await create('FAILED', {
    developer: [bash("printf 'half\\0way' > half.bin"), { fault: { kind: 'http', status: 400 } }],
  });
  await failed.approvePlan();
  await failed.reaches('failed');

  const cancelled = await create('CANCELLED', { architect: [askHuman('Which one?')] });
  await cancelled.reaches('blocked');
  succeeded(await cancelled.act('cancel'));

  await create('QUEUED', {}, false);
  await (await create('WAITING', { architect: [planOf('Begin', 'End')] })).reaches('awaiting_approval');
}

/** Its tasks run side by side. */
function planOf(...titles: string[]): ScriptedReply {
  const tasks = titles.map((title) => ({ title, description: `${title}.`, files: [], depends_on: [] }));
  return submitPlan({ goal: 'Do what the issue asks.', tasks });
}
