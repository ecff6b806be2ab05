import { cpSync } from 'node:fs';
import { Database } from '@amelia/store';
import { expect, it } from 'vitest';
import { eventually } from '../support/eventually.ts';
import { LACKS_MOUNTS, SmallDisk } from '../support/small-disk.ts';

const DISK_FULL = { code: '53100' };

it.skipIf(LACKS_MOUNTS)('recovers by itself when a full disk has crashed the embedded database', async () => {
  await using disk = await SmallDisk.mount();
  await using open = new AsyncDisposableStack();
  const location = { kind: 'embedded', directory: disk.fromOutside('database') };
  cpSync(process.env.AMELIA_E2E_DATABASE_TEMPLATE, location.directory, { recursive: true });
  const database = await Database.open(location);
  open.defer(() => database.close());
  const query = (sql) => database.manager.query(sql);
  await query('CREATE TABLE notes AS SELECT 1 AS note');

  disk.fill();
  await query('INSERT INTO notes VALUES (2)');
  await expect(query('CHECKPOINT')).rejects.toMatchObject({ ...DISK_FULL, severity: 'PANIC' });
  await eventually('a refusal that names the cause', () =>
    query('INSERT INTO notes VALUES (3)').then(
      () => expect.fail('A dead backend acknowledged a row.'),
      ({ code }) => code === DISK_FULL.code,
    ),
  );

  disk.free();
  await eventually('the database to be back', () => database.isReachable());
  await query('INSERT INTO notes VALUES (4)');
  expect(await query('SELECT note FROM notes ORDER BY note')).toEqual([
    { note: 1 },
    { note: 2 },
    { note: 4 },
  ]);

  // Stopping must not hang or throw on a full disk, and a first start says what it lacks.
  disk.fill();
  await open.disposeAsync();
  disk.fill();
  await expect(Database.open({ ...location, directory: disk.fromOutside('new') })).rejects.toThrow(
    /its disk is full\. Free some space/,
  );
});
