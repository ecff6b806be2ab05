import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { bash, say, workflowScript } from '@amelia/scripted-model';
import { z } from 'zod';
import { type Installation, MODEL_KEY } from '../../support/installation.ts';
import { lastOutputIn } from '../support/agent.ts';
import { type Figure, median } from '../support/figures.ts';
import { runWorkflow } from '../support/run-workflow.ts';

const CLIENT = fileURLToPath(new URL('first-token-client.js', import.meta.url));
const PASS_THROUGH = fileURLToPath(new URL('pass-through.js', import.meta.url));
const LONE_PROXY = fileURLToPath(new URL('lone-proxy.ts', import.meta.url));
const TIMED_CALL = 'timed-call';
const MAX_OVER_PASS_THROUGH = 2;

/** The first third is left out, while the code of each way is being compiled. */
const medianSchema = z.array(z.number()).transform((timesMs) => median(timesMs.slice(timesMs.length / 3)));
const mediansSchema = z.record(z.enum(['direct', 'passThrough', 'loneProxy', 'proxy']), medianSchema);

/** What the proxy adds to a direct call, beside what a pass-through that does nothing adds. */
export async function firstToken(amelia: Installation, rounds: number): Promise<Figure[]> {
  const medians = mediansSchema.parse(JSON.parse(await timeCalls(amelia, rounds)));
  const added = (name: string, timeMs: number): Figure => ({
    name,
    value: timeMs - medians.direct,
    unit: 'ms',
    baseline: { name: 'pass-through', value: medians.passThrough - medians.direct },
    target: { kind: 'ratio', atMost: MAX_OVER_PASS_THROUGH },
  });
  return [
    { name: 'First token, direct', value: medians.direct, unit: 'ms' },
    added('Added by the proxy alone', medians.loneProxy),
    added("Added with the call's ledger row", medians.proxy),
  ];
}

async function timeCalls(amelia: Installation, rounds: number): Promise<string> {
  const { model } = amelia;
  using passThrough = spawn(process.execPath, [PASS_THROUGH, model.url]);
  using loneProxy = spawn(process.execPath, [LONE_PROXY, model.url, MODEL_KEY]);
  const urls = await Promise.all([passThrough, loneProxy].map(addressOf));
  const words = [process.execPath, CLIENT, model.url, ...urls, MODEL_KEY, TIMED_CALL, rounds];

  let output = '';
  const workflow = workflowScript({
    developer({ step, request }) {
      // The file gives the workflow a change to deliver.
      if (step === 0) return bash(`${words.map((word) => `'${word}'`).join(' ')} | tee times.json`);
      output = lastOutputIn(request);
      return say('Done.');
    },
  });
  model.script = (request) => {
    // Kept requests would fill the heap of the model, whose pauses are timed too.
    model.calls.length = 0;
    // The first token comes by itself, as a real model's does.
    return request.system === TIMED_CALL ? { text: 'Hi', chunkDelayMs: 2 } : workflow(request);
  };
  await runWorkflow(amelia);
  return output;
}

async function addressOf({ stdout, stderr }: ChildProcessWithoutNullStreams): Promise<string> {
  for await (const line of createInterface(stdout)) return line;
  throw new Error(`A relay did not start: ${await text(stderr)}`);
}
