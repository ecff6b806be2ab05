import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { say, workflowScript, writeFile } from '@amelia/scripted-model';
import type { Installation } from '../../support/installation.ts';
import { connect, numberFrom } from '../../support/postgres.ts';
import { noiseAt } from '../support/agent.ts';
import type { Figure } from '../support/figures.ts';
import { runWorkflow } from '../support/run-workflow.ts';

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
      return step < steps ? writeFile(`file-${step % FILES}.txt`, noiseAt(step)) : say('Done.');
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

/** All of Amelia's tables with their indexes, as they lie on the disk. */
export async function tableBytes(amelia: Installation): Promise<number> {
  if (!amelia.servers) return tableBytesInFolder(join(amelia.dataDirectory, 'database/base'));
  await using sql = await connect(amelia.env.AMELIA_DATABASE_URL);
  return await numberFrom(sql, 'SELECT sum(pg_relation_size(oid)) FROM pg_class WHERE oid >= $1', [
    FIRST_USER_OID,
  ]);
}

/** The embedded database takes no connection from outside, but each relation is a file named by its id. */
function tableBytesInFolder(folder: string): number {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && Number(entry.name) >= FIRST_USER_OID)
    .reduce((bytes, { parentPath, name }) => bytes + statSync(join(parentPath, name)).size, 0);
}
