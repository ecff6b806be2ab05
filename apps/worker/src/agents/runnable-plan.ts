import type { PlanDraft } from '@amelia/contracts';
import { gitVersion, isAtLeast, OLDEST_MERGING_GIT } from '@amelia/workspace';

/** Where git cannot merge, an Architect's tasks run in turn. That suits any plan, since a task needs only earlier ones. */
export async function runnablePlan(plan: PlanDraft): Promise<PlanDraft> {
  const statesDependencies = plan.tasks.some(({ depends_on }) => depends_on);
  if (!statesDependencies || isAtLeast(await gitVersion(), OLDEST_MERGING_GIT)) return plan;
  return { ...plan, tasks: plan.tasks.map((task) => ({ ...task, depends_on: undefined })) };
}
