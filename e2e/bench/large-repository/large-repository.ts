import { bash, say, workflowScript } from '@amelia/scripted-model';
import type { Installation } from '../../support/installation.ts';
import type { Repository } from '../../support/repository.ts';
import { type Figure, median } from '../support/figures.ts';
import { GapClock } from '../support/gap-clock.ts';
import { runWorkflow } from '../support/run-workflow.ts';

const SMALL_FILES = 100;
const FILES_IN_A_FOLDER = 10;
const FOLDERS_IN_A_PACKAGE = 50;
const MAX_OVER_SMALL = 2;

export interface Size {
  files: number;
  steps: number;
  /** How long the model takes over each reply. */
  delayMs: number;
}

/** The same edits in a small repository and in a large one. */
export async function largeRepository(amelia: Installation, size: Size): Promise<Figure[]> {
  const small = await gapsMs(amelia, { ...size, files: SMALL_FILES });
  const large = await gapsMs(amelia, size);
  const compared = (name: string, sumUp: (values: number[]) => number): Figure => ({
    name: `${name}, ${size.delayMs} ms model, ${size.files} files`,
    value: sumUp(large),
    unit: 'ms',
    baseline: { name: `${SMALL_FILES} files`, value: sumUp(small) },
  });
  return [
    { ...compared('Gap', median), target: { kind: 'ratio', atMost: MAX_OVER_SMALL } },
    compared('Longest gap', (values) => Math.max(...values)),
  ];
}

async function gapsMs(amelia: Installation, { files, steps, delayMs }: Size): Promise<number[]> {
  const repository = repositoryOf(amelia, files);
  const clock = new GapClock(amelia.model);
  const gaps: number[] = [];
  amelia.model.script = workflowScript({
    developer({ step }) {
      const gapMs = clock.gapMs();
      // The first reply has no checkpoint to wait for.
      if (step > 1) gaps.push(gapMs);
      return step <= steps ? { ...bash(editsAt(step)), delayMs } : say('Done.');
    },
  });
  await runWorkflow(amelia, {}, repository);
  requireEdits(repository, steps + 1);
  return gaps;
}

/** It changes a file, deletes one, and makes a new and an ignored one. */
function editsAt(step: number): string {
  const [changed, deleted] = [pathOf(2 * step), pathOf(2 * step + 1)];
  return `echo ${step} | tee -a ${changed} ${changed}.new ${changed}.log; rm ${deleted}`;
}

function requireEdits(repository: Repository, steps: number): void {
  const range = `trunk..${repository.deliveredBranches()[0]}`;
  const listing = repository.git('diff', '--name-status', '--no-renames', range);
  const kinds = listing.split('\n').map((line) => line[0]);
  if (kinds.sort().join('') !== ['A', 'D', 'M'].map((kind) => kind.repeat(steps)).join(''))
    throw new Error(`The branch does not have the edits of ${steps} steps:\n${listing}`);
}

function repositoryOf(amelia: Installation, files: number): Repository {
  const repository = amelia.repository({ '.gitignore': '*.log\n' });
  const contentOf = (index: number): string => `This is a line of file ${index}.\n`.repeat(40);
  repository.write(
    Object.fromEntries(Array.from({ length: files }, (_, index) => [pathOf(index), contentOf(index)])),
  );
  // Above this size a file goes straight into one pack, which is much faster than an object's file for each.
  repository.git('-c', 'core.bigFileThreshold=1', 'add', '--all');
  repository.git('-c', 'gc.auto=0', 'commit', '--quiet', '--message', 'Add the sources');
  return repository;
}

function pathOf(index: number): string {
  const folder = Math.floor(index / FILES_IN_A_FOLDER);
  return `package-${Math.floor(folder / FOLDERS_IN_A_PACKAGE)}/folder-${folder}/file-${index}.txt`;
}
