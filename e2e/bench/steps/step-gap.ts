import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { bash, say, type ScriptedModel, workflowScript } from '@amelia/scripted-model';
import { type Installation, MODEL_KEY } from '../../support/installation.ts';
import { lastOutputIn } from '../support/agent.ts';
import { type Figure, median } from '../support/figures.ts';
import { GapClock } from '../support/gap-clock.ts';
import { megabytesIn } from '../support/memory.ts';
import { runWorkflow } from '../support/run-workflow.ts';

const BARE_LOOP = fileURLToPath(new URL('bare-loop.js', import.meta.url));
const EARLY_STEP = 10;
const STEPS_EITHER_SIDE = 9;
const MAX_OVER_BARE_LOOP = { postgres: 2, embedded: 2.5 };
/** Little of the code is compiled by then. */
const MAX_EARLY_OVER_BARE_LOOP = 4;
const MAX_LATE_OVER_EARLY = 1.5;

// The shell's parent is the agent. The file gives the workflow a change to deliver.
const REPORT_MEMORY = 'ps -o rss= -p $PPID | tee resident.txt';

export interface Pace {
  lateStep: number;
  /** How long the model takes over each reply. */
  delayMs: number;
}

interface Run {
  /** For each step, from the end of the model's reply to the arrival of the next request. */
  gapsMs: number[];
  agentMegabytes: number;
  firstRequest: object;
}

/** Amelia and then a bare loop do the same steps, from the same first request. */
export async function stepGap(amelia: Installation, pace: Pace): Promise<Figure[]> {
  const product = await observe(amelia.model, pace, () => runWorkflow(amelia));
  const bare = await observe(amelia.model, pace, () => runBareLoop(amelia, product.firstRequest));

  const { lateStep, delayMs } = pace;
  const model = `${delayMs} ms model`;
  const usualLimit = MAX_OVER_BARE_LOOP[amelia.servers ? 'postgres' : 'embedded'];
  const besideBareLoop = (steps: string, gapOf: (run: Run) => number, atMost = usualLimit): Figure => ({
    name: `Gap, ${model}, ${steps}`,
    value: gapOf(product),
    unit: 'ms',
    baseline: { name: 'bare loop', value: gapOf(bare) },
    target: { kind: 'ratio', atMost },
  });
  return [
    besideBareLoop('all steps', ({ gapsMs }) => median(gapsMs)),
    besideBareLoop(`step ${EARLY_STEP}`, (run) => gapAround(EARLY_STEP, run), MAX_EARLY_OVER_BARE_LOOP),
    besideBareLoop(`step ${lateStep}`, (run) => gapAround(lateStep, run)),
    {
      name: `Gap, ${model}, step ${lateStep}`,
      value: gapAround(lateStep, product),
      unit: 'ms',
      baseline: { name: `step ${EARLY_STEP}`, value: gapAround(EARLY_STEP, product) },
      target: { kind: 'ratio', atMost: MAX_LATE_OVER_EARLY },
    },
    {
      name: `Runner's memory, ${model}`,
      value: product.agentMegabytes,
      unit: 'MB',
      baseline: { name: 'bare loop', value: bare.agentMegabytes },
    },
  ];
}

function gapAround(step: number, { gapsMs }: Run): number {
  return median(gapsMs.slice(step - 1 - STEPS_EITHER_SIDE, step + STEPS_EITHER_SIDE));
}

/** Plays the Developer's model for an agent, and times the agent from that side. */
async function observe(model: ScriptedModel, pace: Pace, agent: () => Promise<unknown>): Promise<Run> {
  const steps = pace.lateStep + STEPS_EITHER_SIDE;
  const run: Run = { gapsMs: [], agentMegabytes: NaN, firstRequest: {} };
  const clock = new GapClock(model);
  model.script = workflowScript({
    delayMs: pace.delayMs,
    developer({ step, request }) {
      const gapMs = clock.gapMs();
      if (step === 0) run.firstRequest = request.body;
      else if (step <= steps) run.gapsMs.push(gapMs);

      // Each command differs, or Amelia would stop the agent for going in circles.
      if (step < steps) return bash(`true # ${step}`);
      if (step === steps) return bash(REPORT_MEMORY);
      run.agentMegabytes = megabytesIn(lastOutputIn(request));
      return say('Done.');
    },
  });
  await agent();
  if (run.gapsMs.length !== steps)
    throw new Error(`The agent took ${run.gapsMs.length} steps, not ${steps}.`);
  return run;
}

async function runBareLoop({ model, folder }: Installation, firstRequest: object): Promise<void> {
  const args = [BARE_LOOP, `${model.baseUrl}/chat/completions`, MODEL_KEY];
  const ended = promisify(execFile)(process.execPath, args, { cwd: folder, env: { PATH: process.env.PATH } });
  ended.child.stdin?.end(JSON.stringify(firstRequest));
  await ended;
}
