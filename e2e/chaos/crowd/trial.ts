import { Installation } from '../../support/installation.ts';
import { Run } from '../../support/run.ts';
import { killEach, killProgram, runnersUnder } from '../../support/process-tree.ts';
import { Crowd, type CrowdTrial, REQUEST } from './crowd.ts';
import { FILES } from './parts.ts';

const LEASE_SECONDS = 3;

/** The twenty agents, first left alone and then killed again and again: by turns their runner, and the server with it. */
export async function runCrowdTrials(
  seed: string,
  kills: number,
): Promise<Record<'undisturbed' | 'struck', CrowdTrial>> {
  await using amelia = await Installation.start({
    layout: 'embedded',
    env: { AMELIA_LEASE_SECONDS: `${LEASE_SECONDS}` },
  });
  const profile = await amelia.profile();
  const play = async (crowd: Crowd): Promise<CrowdTrial> => {
    const repository = amelia.repository(FILES);
    amelia.model.script = crowd.script;
    return crowd.play(
      await Run.start(amelia.api, { ...REQUEST, profile, worktree_path: repository.path }),
      (index) => (index % 2 === 0 ? killRunner(amelia) : killServer(amelia)),
      (branch, path) => repository.git('show', `${branch}:${path}`),
    );
  };
  return { undisturbed: await play(new Crowd(seed, 0)), struck: await play(new Crowd(seed, kills)) };
}

function killRunner({ processes: [server] }: Installation): Promise<string> {
  const runners = runnersUnder(server?.program);
  if (runners.length === 0) throw new Error('The server has no runner');
  killEach(runners);
  return Promise.resolve('kill -9 runner');
}

async function killServer(amelia: Installation): Promise<string> {
  await killProgram(amelia.processes[0]?.program, 'with its descendants');
  await amelia.start();
  return 'kill -9 server with its descendants';
}
