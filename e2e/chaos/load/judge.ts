import { tally, type Verdict } from '../verdicts.ts';
import { findingsOn, type Pledge } from './checks/promises.ts';
import { type Circumstances, type Dossier, gather } from './evidence/gather.ts';
import { SABOTAGES, type Scene } from './sabotages.ts';

const FAULTS_SHOWN = 5;
const FAULT_CHARS = 300;

export function verdictOn(promise: Pledge, workflows: Dossier[], run: Circumstances): Verdict {
  const { examined, faults } = findingsOn(promise, workflows, run);
  const claim = `${promise.number}. ${promise.title} (${tally(examined)})`;
  if (examined.length === 0) return { claim, problem: 'there was nothing to examine' };
  const shown = faults.slice(0, FAULTS_SHOWN).map((fault) => `\n          ${fault.slice(0, FAULT_CHARS)}`);
  return { claim, problem: faults.length > 0 ? `${faults.length} faults${shown.join('')}` : null };
}

/** Breaks the promise for a workflow that had kept it, gathers the evidence again, and expects a fault. */
export async function verdictOnSabotage(
  promise: Pledge,
  workflows: Dossier[],
  run: Circumstances,
  scene: Omit<Scene, 'repairs'>,
): Promise<Verdict> {
  const sabotage = SABOTAGES.find((one) => one.promise === promise.number);
  if (!sabotage) throw new Error(`Promise ${promise.number} has no sabotage`);
  const claim = `check ${promise.number} fails when ${sabotage.what}`;
  const victim = workflows.find(
    (one) =>
      one.status === sabotage.needs &&
      one.calls.length > 0 &&
      findingsOn(promise, [one], run).faults.length === 0,
  );
  if (!victim) return { claim, problem: `no workflow is ${sabotage.needs} and has kept the promise` };

  await using repairs = new AsyncDisposableStack();
  await scene.sql.query('BEGIN');
  repairs.defer(async () => void (await scene.sql.query('ROLLBACK')));
  const issue = (await sabotage.commit(victim, { ...scene, repairs })) ?? victim.story.issue;
  const { faults } = findingsOn(promise, await gather(scene, issue), run);
  return { claim, problem: faults.length > 0 ? null : `it found nothing wrong with ${issue}` };
}
