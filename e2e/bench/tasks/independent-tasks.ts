import { approve, bash, readFile, say, submitPlan, workflowScript, writeFile } from '@amelia/scripted-model';
import { Workflow } from '../../support/api.ts';
import type { Installation } from '../../support/installation.ts';
import type { Figure } from '../support/figures.ts';
import { runWorkflow } from '../support/run-workflow.ts';

interface Size {
  readonly tasks: number;
  readonly stepMs: number;
}

/** The same tasks with and without `depends_on`. Both must end in the same files. */
export async function independentTasks(amelia: Installation, size: Size): Promise<Figure> {
  // Side by side goes first, so that whatever is cold counts against it.
  const sideBySide = await timeWork(amelia, size, []);
  const inTurn = await timeWork(amelia, size, undefined);
  if (sideBySide.tree !== inTurn.tree) throw new Error('The two workflows delivered different files');
  return {
    name: `${size.tasks} independent tasks, from approval to completion`,
    value: sideBySide.ms,
    unit: 'ms',
    baseline: { name: 'in turn', value: inTurn.ms },
    target: { kind: 'speed-up', atLeast: 2.5 },
  };
}

async function timeWork(
  amelia: Installation,
  { tasks, stepMs }: Size,
  depends_on: number[] | undefined,
): Promise<{ ms: number; tree: string }> {
  const plan = Array.from({ length: tasks }, (_, index) => ({
    title: `Write part ${index + 1}`,
    description: 'Write it.',
    files: [fileOf(index + 1)],
    depends_on,
  }));
  amelia.model.script = workflowScript({
    delayMs: stepMs,
    architect: [submitPlan({ goal: 'Write the parts.', tasks: plan })],
    // The fewest steps in which each does what its prompt asks: look, change, try, read the diff, report.
    developer: ({ task }) => [
      readFile('README.md'),
      writeFile(fileOf(task), `Part ${task}\n`),
      bash(`test -s ${fileOf(task)}`),
      bash('git status --short'),
      say(`I wrote part ${task}.`),
    ],
    reviewer: ({ task }) => [readFile(fileOf(task)), approve()],
  });
  const id = await runWorkflow(amelia, { test_command: 'test -f README.md' });
  const { approval, completed_at, result } = await new Workflow(amelia.api, id).detail();
  if (!approval || !completed_at || result?.tests !== 'passed') throw new Error('The work was not tested');
  return { ms: Date.parse(completed_at) - Date.parse(approval.at), tree: result.tree };
}

function fileOf(task: number): string {
  return `part-${task}.txt`;
}
