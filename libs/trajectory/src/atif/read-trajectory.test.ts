import { mkdtempSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AmeliaError } from '@amelia/contracts';
import * as fc from 'fast-check';
import { afterAll, expect, it } from 'vitest';
import { jsonChunks } from '../export/json-stream.ts';
import { readTrajectory } from './read-trajectory.ts';
import { ATIF_VERSION } from './schema.ts';

const RUNS = { seed: 1, numRuns: 100 };

const folder = mkdtempSync(join(tmpdir(), 'amelia-read-trajectory-test-'));
const file = join(folder, 'trajectory.json');
afterAll(() => rmSync(folder, { recursive: true }));

const text = fc.string({ unit: 'binary' });
const value = fc.oneof(text, fc.integer(), fc.boolean(), fc.constant(null), fc.array(text, { maxLength: 2 }));
const fields = fc.dictionary(fc.stringMatching(/^[a-z]{1,8}$/), value, { maxKeys: 3 });
const call = fc.record({ tool_call_id: text, function_name: text, arguments: fields });
const step = fc.record(
  {
    step_id: fc.integer({ min: 1 }),
    source: fc.constantFrom('system', 'user', 'agent'),
    message: text,
    tool_calls: fc.array(call, { maxLength: 2 }),
    observation: fc.record({ results: fc.array(fc.record({ content: text }), { maxLength: 2 }) }),
    extra: fields,
  },
  { requiredKeys: ['step_id', 'source', 'message'] },
);
const parts = {
  schema_version: fc.constant(ATIF_VERSION),
  agent: fc.record({ name: text, version: text }),
  steps: fc.array(step, { minLength: 1, maxLength: 3 }),
};
const trajectories = fc.record({
  ...parts,
  subagent_trajectories: fc.array(fc.record(parts), { maxLength: 2 }),
});

async function read(content) {
  await writeFile(file, content);
  return readTrajectory(file);
}

async function* streamed(items) {
  yield* items;
}

it('reads back any trajectory as the export writes it', async () => {
  await fc.assert(
    fc.asyncProperty(trajectories, async (trajectory) => {
      const written = jsonChunks({ ...trajectory, steps: streamed(trajectory.steps) });

      expect(await read(written)).toEqual(trajectory);
    }),
    RUNS,
  );
});

const documents = trajectories.map((trajectory) => JSON.stringify(trajectory));

const withOneValueReplaced = fc
  .tuple(trajectories, fc.nat(30), fc.jsonValue())
  .map(([whole, place, other]) => {
    let seen = 0;
    return JSON.stringify(whole, (_, own) => (seen++ === place ? other : own));
  });

it.each([
  ['bytes', fc.uint8Array()],
  ['JSON', fc.json()],
  [
    'trajectory that is cut short',
    fc.tuple(documents, fc.nat()).map(([all, end]) => all.slice(0, end % all.length)),
  ],
  ['trajectory with one value replaced', withOneValueReplaced],
])('gives a trajectory, or a refusal that names the file, for any %s', async (_, contents) => {
  await fc.assert(
    fc.asyncProperty(contents, async (content) => {
      const outcome = await read(content).catch((error) => error);

      if (outcome instanceof Error) {
        expect(outcome).toBeInstanceOf(AmeliaError);
        expect(outcome).toMatchObject({
          code: 'VALIDATION_ERROR',
          message: expect.stringContaining(`${file} is `),
        });
      } else {
        expect(outcome.schema_version).toMatch(/^ATIF-v1\./);
        expect(outcome.steps.length).toBeGreaterThan(0);
      }
    }),
    RUNS,
  );
});

it('refuses trajectories that are embedded deeper than the stack allows', async () => {
  const start = `{"schema_version":"${ATIF_VERSION}","subagent_trajectories":[`;

  await expect(read(start.repeat(20_000) + ']}'.repeat(20_000))).rejects.toThrow(/nested too deeply/);
});
