import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { expect, it } from 'vitest';
import { succeeded, Workflow } from '../support/api.ts';
import { Installation } from '../support/installation.ts';
import { program } from '../support/servers.ts';

const MANUAL = readFileSync(new URL('../../docs/upgrading.md', import.meta.url), 'utf8');

/** Types a line of the manual into a shell, in a folder where the backup is kept. */
function type(line, cwd, env) {
  expect(MANUAL).toContain(`\n${line}\n`);
  const PATH = `${program('')}:${process.env.PATH}`;
  execFileSync('sh', ['-c', line], { cwd, env: { ...env, PATH } });
}

async function viewOf(workflow) {
  const { recent_events, ...detail } = await workflow.detail();
  // Each start announces again what waits for approval.
  const events = (await workflow.events()).filter(({ event_type }) => event_type !== 'approval_required');
  return { detail, events, record: await workflow.record() };
}

async function restoresOnNewInstallation(layout, { backUp, restore }) {
  await using old = await Installation.start({ layout });
  const repository = old.repository();
  const waiting = await old.workflow(repository, { test_command: 'test -f task-1.txt' });
  await waiting.reaches('blocked');
  const before = await viewOf(waiting);
  await backUp(old);
  await old.stop('SIGTERM');
  await old.servers?.stop();
  rmSync(old.dataDirectory, { recursive: true });

  await using amelia = await Installation.create({ layout });
  rmSync(amelia.dataDirectory, { recursive: true, force: true });
  restore(amelia, old.folder);
  await amelia.start();

  const workflow = new Workflow(amelia.api, waiting.id);
  expect(await viewOf(workflow)).toEqual(before);
  await workflow.approvePlan();
  await workflow.reaches('completed');
  expect(repository.files(repository.deliveredBranches()[0])).toContain('task-1.txt');
  expect(succeeded(await amelia.api.get(`/workflows/${workflow.id}/diff`))).toContain('+Task 1, round 1');
}

it('restores a copy of the data directory, even one without its copies of repositories', () =>
  restoresOnNewInstallation('embedded', {
    async backUp(amelia) {
      await amelia.stop('SIGTERM');
      rmSync(`${amelia.dataDirectory}/bases`, { recursive: true });
      type('tar -czf amelia.tgz -C "$AMELIA_DATA_DIR" .', amelia.folder, amelia.env);
    },
    restore(amelia, folder) {
      type(
        'mkdir -m 700 "$AMELIA_DATA_DIR" && tar -xzf amelia.tgz -C "$AMELIA_DATA_DIR"',
        folder,
        amelia.env,
      );
    },
  }));

it('restores a dump of a running server, into a new PostgreSQL with an empty Valkey', () =>
  restoresOnNewInstallation('postgres', {
    backUp({ folder, env }) {
      type('pg_dump --format custom --file amelia.dump "$AMELIA_DATABASE_URL"', folder, env);
    },
    restore({ env }, folder) {
      type(
        'pg_restore --no-owner --single-transaction --dbname "$AMELIA_DATABASE_URL" amelia.dump',
        folder,
        env,
      );
    },
  }));
