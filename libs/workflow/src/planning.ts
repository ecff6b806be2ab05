import { LIMITS, type Plan, type PlanDraft } from '@amelia/contracts';
import { beginTasks } from './begin-tasks.ts';
import type { InputOf, Rules } from './input.ts';
import { validatePlan } from './plan-validator.ts';
import type { Refusal, Transition } from './transition.ts';

export function askArchitect(
  next: Transition,
  previous: PlanDraft | null = next.state.plan,
  problems: string[] = [],
): void {
  next.enter('planning');
  next.enqueue({
    role: 'architect',
    assignment: { kind: 'plan', previous, feedback: next.state.feedback, problems },
  });
}

export function planned(next: Transition, { plan: draft }: InputOf<'planned'>): void {
  const { state } = next;
  next.enter('validating');
  const problems = validatePlan(draft);
  if (problems.length > 0) return sendBack(next, draft, problems);

  state.invalid_plans = 0;
  state.plan = { ...draft, version: (state.plan?.version ?? 0) + 1 };
  next.emit('plan_ready', `Plan ${state.plan.version} is ready`, planFacts(state.plan), 'architect');
  if (state.started) askApproval(next);
  else next.enter('pending');
}

/** A person's plan is refused where the Architect's would be sent back. */
export function adoptPlan(next: Transition, draft: PlanDraft, by: string): Refusal | void {
  const refusal = refusalOf(draft);
  if (refusal) return refusal;
  next.state.plan = { ...draft, version: 1 };
  next.emit('plan_ready', `${by} gave plan 1`, { ...planFacts(next.state.plan), by });
}

function refusalOf(draft: PlanDraft): Refusal | null {
  const problems = validatePlan(draft);
  return problems.length > 0 ? { refused: problems.slice(0, 10).join(' '), problems } : null;
}

function sendBack(next: Transition, draft: PlanDraft, problems: string[]): void {
  const reasons = problems.slice(0, 10).join(' ');
  next.emit('plan_invalid', `The plan was sent back. ${reasons}`, { problems: problems.slice(0, 10) });
  next.state.invalid_plans += 1;
  if (next.state.invalid_plans <= LIMITS.invalidPlans) return askArchitect(next, draft, problems);
  next.fail(`The Architect wrote no valid plan in ${next.state.invalid_plans} tries. ${reasons}`, {
    type: 'replan',
  });
}

export function askApproval(next: Transition): void {
  const { plan } = next.state;
  if (!plan) throw new Error('There is no plan to approve');
  next.enter('awaiting_approval');
  next.emit('approval_required', `Plan ${plan.version} is waiting for approval`, planFacts(plan));
}

export function approve(
  next: Transition,
  { planVersion, by }: InputOf<'approve'>,
  rules: Rules,
): Refusal | void {
  const plan = waitingPlan(next, planVersion);
  if ('refused' in plan) return plan;
  next.state.approval = { plan_version: plan.version, by, at: rules.now.toISOString() };
  next.emit('approval_granted', `${by} approved plan ${plan.version}`, { plan_version: plan.version, by });
  beginTasks(next, plan);
}

export function reject(
  next: Transition,
  { planVersion, tree, feedback, by }: InputOf<'reject'>,
): Refusal | void {
  if (tree) return { refused: 'No change to protected paths is waiting, but a plan. Decide on that.' };
  const plan = waitingPlan(next, planVersion);
  if ('refused' in plan) return plan;
  next.state.feedback.push(feedback);
  next.emit('approval_rejected', `${by} rejected plan ${plan.version}`, {
    plan_version: plan.version,
    by,
    feedback,
  });
  askArchitect(next);
}

export function editPlan(
  next: Transition,
  { planVersion, plan: draft, by }: InputOf<'edit_plan'>,
): Refusal | void {
  const waiting = waitingPlan(next, planVersion);
  if ('refused' in waiting) return waiting;
  const refusal = refusalOf(draft);
  if (refusal) return refusal;
  const plan = { ...draft, version: waiting.version + 1 };
  next.state.plan = plan;
  next.emit('plan_edited', `${by} edited plan ${waiting.version} into plan ${plan.version}`, {
    ...planFacts(plan),
    by,
  });
  askApproval(next);
}

function waitingPlan({ state: { plan } }: Transition, version: number | null): Plan | Refusal {
  if (plan && (version === null || version === plan.version)) return plan;
  return {
    refused: `Plan ${version} is not the one that is waiting. Read plan ${plan?.version} and decide on that.`,
  };
}

function planFacts(plan: Plan): Record<string, unknown> {
  return { plan_version: plan.version, goal: plan.goal, tasks: plan.tasks.map((task) => task.title) };
}
