import { excerpt, Shell } from '@amelia/agent';
import { AmeliaError, type JobResult, LIMITS, oneLine, WARM_POD_VARIABLE } from '@amelia/contracts';
import { join } from 'node:path';
import { runJob } from './job/run-job.ts';
import { awaitProxy } from './proxy/await-proxy.ts';
import { JobClient } from './proxy/job-client.ts';
import { LiveFeed } from './proxy/live-feed.ts';
import { servePorts } from './proxy/port-sockets.ts';
import { readPatience, readPortSockets, readSandbox, shellEnvironment } from './settings.ts';

/** As a shell reports SIGTERM. */
const STOPPED = 143;

const { proxy, workDirectory } = readSandbox(process.env);
const shell = new Shell(workDirectory, shellEnvironment(process.env));
const client = new JobClient(proxy, () => process.exit(0));
const live = new LiveFeed(client);

process.on('exit', () => shell.killAll());
process.on('SIGTERM', () => process.exit(STOPPED));
if (process.env.AMELIA_LIFELINE === 'stdin') process.stdin.on('end', () => process.exit(STOPPED)).resume();

/** Any other error is a crash: the exit status tells the worker to start another runner. */
async function resultOfJob(): Promise<JobResult> {
  await servePorts(readPortSockets(process.env));
  const isCalled = process.env[WARM_POD_VARIABLE] && (await (await import('./warm/await-job.ts')).awaitJob());
  if (!isCalled) await awaitProxy(proxy);
  try {
    return await runJob({
      proxy,
      client,
      shell,
      checkoutRoot: join(workDirectory, 'checkout'),
      patience: readPatience(process.env),
      onText: (text, agent) => live.add(text, agent),
    });
  } catch (error) {
    if (!(error instanceof AmeliaError)) throw error;
    return {
      outcome: 'failed',
      reason: oneLine(excerpt(error.message, LIMITS.reviewTextChars)).toWellFormed(),
    };
  }
}

// No top-level await: a driver's chunk imports this one, and would wait for it for ever.
void resultOfJob().then(async (result) => {
  await live.flush();
  await client.finish(result);
  process.exit(0);
});
