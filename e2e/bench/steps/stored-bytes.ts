import { createHash } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { say, workflowScript, writeFile } from '@amelia/scripted-model';
import type { Installation } from '../../support/installation.ts';
import type { Figure } from '../support/figures.ts';
import { runWorkflow } from '../support/run-workflow.ts';
import { queryServer } from './query-server.ts';

const INTERVAL_STEPS = 100;
const FILES = 10;
// Tables grow by whole pages, which blurs any one interval. Quadratic growth gives 3× in the second.
const MAX_OVER_FIRST_INTERVAL = 1.5;
// PostgreSQL's own catalogues have the ids below this one.
const FIRST_USER_OID = 16_384;

/** What each step adds to the database, for a Developer that rewrites one of its files at every step. */
export async function storedBytes(amelia: Installation, steps: number): Promise<Figure[]> {
  const sizes: number[] = [];
  amelia.model.script = workflowScript({
    async developer({ step }) {
      amelia.model.calls.length = 0;
      if (step % INTERVAL_STEPS === 0) sizes.push(await tableBytes(amelia));
      return step < steps ? writeFile(`file-${step % FILES}.txt`, contentAt(step)) : say('Done.');
    },
  });
  await runWorkflow(amelia);

  const bytesPerStep = (index: number): number =>
    ((sizes[index + 1] ?? NaN) - (sizes[index] ?? NaN)) / INTERVAL_STEPS;
  return Array.from({ length: steps / INTERVAL_STEPS }, (_, index) => ({
    name: `Stored per step, steps ${index * INTERVAL_STEPS + 1} to ${(index + 1) * INTERVAL_STEPS}`,
    value: bytesPerStep(index),
    unit: 'bytes',
    ...(index > 0 && {
      baseline: { name: `first ${INTERVAL_STEPS}`, value: bytesPerStep(0) },
      target: { kind: 'ratio', atMost: MAX_OVER_FIRST_INTERVAL },
    }),
  }));
}

/** 1,000 characters that share nothing with any other step's, so that compression hides no growth. */
function contentAt(step: number): string {
  return createHash('shake256', { outputLength: 750 }).update(String(step)).digest('base64');
}

/** All of Amelia's tables with their indexes, as they lie on the disk. */
export async function tableBytes(amelia: Installation): Promise<number> {
  if (!amelia.servers) return tableBytesInFolder(join(amelia.dataDirectory, 'database/base'));
  const sql = `SELECT sum(pg_relation_size(oid)) AS bytes FROM pg_class WHERE oid >= ${FIRST_USER_OID}`;
  return Number((await queryServer<{ bytes: string }>(amelia, sql)).bytes);
}

/** The embedded database takes no connection from outside, but each relation is a file named by its id. */
function tableBytesInFolder(folder: string): number {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && Number(entry.name) >= FIRST_USER_OID)
    .reduce((bytes, { parentPath, name }) => bytes + statSync(join(parentPath, name)).size, 0);
}
