import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { eventually } from '../support/eventually.ts';
import { Installation, SUITE_LAYOUT } from '../support/installation.ts';
import { Run } from '../support/run.ts';
import { never } from '../support/suite.ts';

it.runIf(SUITE_LAYOUT === 'embedded')(
  'sets no unfinished run to work when asked for its report',
  async () => {
    await using amelia = await Installation.start();
    amelia.model.script = ({ signal }) => never(signal);
    const where = { worktree_path: amelia.repository().path, profile: await amelia.profile() };
    const run = await Run.start(amelia.api, { kind: 'agent', task: 'Work', ...where });
    await eventually('the first model call', () => amelia.model.calls.length === 1);
    await amelia.stop('SIGTERM');

    expect(await amelia.cli(['report', run.id])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('still under way'),
    });
    const log = readFileSync(join(amelia.dataDirectory, 'logs/server.log'), 'utf8');
    expect(log.match(/Job claimed/g)).toHaveLength(1);
  },
);
