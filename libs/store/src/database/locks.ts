import type { EntityManager } from 'typeorm';

export async function lockUntilCommit(
  manager: EntityManager,
  name: 'migrations' | 'profiles' | 'admission' | 'budgets' | 'rollups' | 'counts' | 'knowledge',
): Promise<void> {
  await manager.query('SELECT pg_advisory_xact_lock(hashtext($1))', [`amelia:${name}`]);
}
