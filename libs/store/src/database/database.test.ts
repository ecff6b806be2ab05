import { describe, expect, it } from 'vitest';
import { Audit, People, Tokens } from '../index.ts';
import { actor, temporaryDatabase } from '../testing/fixtures.ts';

const database = await temporaryDatabase();

describe('the embedded database', () => {
  it('plans a statement anew after its table has grown', async () => {
    const query = (sql) => database.manager.query(sql);
    const plan = async () => JSON.stringify(await query('EXPLAIN EXECUTE find_in_growing'));
    await query('CREATE TABLE growing (n int PRIMARY KEY); INSERT INTO growing VALUES (0)');
    await query('VACUUM ANALYZE growing');
    await query('PREPARE find_in_growing AS SELECT FROM growing WHERE n = 0');
    expect(await plan()).toContain('Seq Scan');

    await query('INSERT INTO growing SELECT generate_series(1, 5000)');
    for (let count = 0; count < 1_000; count++) await database.isReachable();

    expect(await plan()).toContain('Index');
  });

  it("keeps one connection out of another's transaction", async () => {
    await database.manager.query('CREATE TABLE numbers (n int)');
    const insert = { name: 'insert_number', text: 'INSERT INTO numbers VALUES ($1)' };
    await Promise.allSettled(
      Array.from({ length: 40 }, (_, n) =>
        n % 2
          ? database.run(insert, [n])
          : database.transaction(async (manager) => {
              await manager.query(insert.text, [n]);
              await manager.query('SELECT 1 / 0');
            }),
      ),
    );
    expect(await database.manager.query('SELECT count(*), every(n % 2 = 1) AS odd FROM numbers')).toEqual([
      { count: '20', odd: true },
    ]);
  });

  it('has pgvector, and can be tidied while open', async () => {
    await database.maintain();
    expect(await database.manager.query(`SELECT '[0,3]'::vector <-> '[4,0]' AS distance`)).toEqual([
      { distance: 5 },
    ]);
  });
});

describe('access', () => {
  it.each([`UPDATE audit SET actor_name = 'Else'`, 'DELETE FROM audit', 'TRUNCATE audit'])(
    'refuses %s',
    async (sql) => {
      await expect(database.manager.query(sql)).rejects.toThrow('append-only');
      const { entries } = await new Audit(database).list({ action: 'settings', limit: 1_000 });
      expect(entries.at(-1)).toMatchObject({ actor, details: { max_concurrent: 100 } });
    },
  );

  it("keeps no token's secret", async () => {
    const order = { kind: 'api', name: 'CI', role: 'viewer', expires_in_seconds: 60, personId: null };
    const { id, secret } = await new Tokens(database).issue(order, actor);
    const stored = await database.manager.query('SELECT * FROM tokens WHERE id = $1', [id]);

    expect(stored).toHaveLength(1);
    expect(JSON.stringify(stored)).not.toContain(secret.slice(-43));
    expect(await new Tokens(database).use(stored[0].hash)).toBeNull();
    expect(await new Tokens(database).use(secret)).toMatchObject({ id });
  });

  it('stops trusting the groups of someone who has long not signed in', async () => {
    const people = new People(database);
    const ids = ['oidc:ada', 'github:ada'];
    await people.signedIn({
      issuer: 'https://login.test',
      subject: 'ada',
      name: 'Ada',
      ids,
      groups: ['leads'],
    });

    expect(await people.linkedTo(['github:Ada'])).toEqual([{ ids, groups: ['leads'] }]);
    await database.manager.query(`UPDATE people SET signed_in_at = now() - interval '91 days'`);
    expect(await people.linkedTo(['github:Ada'])).toEqual([{ ids, groups: [] }]);
  });
});
