import { dollars, type RunAgent, type StepSummary } from '@amelia/contracts';
import { headline } from '@amelia/workflow';
import { listing } from '../terminal/output.ts';

const TASK_CHARS = 60;

export function stepsView(steps: StepSummary[]): string[] {
  // With one task, its number would only be noise on every line.
  const hasSeveralTasks = steps.some(({ plan_task = 1 }) => plan_task > 1);
  const rows = steps.map(({ step, role, plan_task, agent_id, model, summary }) => [
    String(step),
    agent_id ?? role,
    model,
    hasSeveralTasks && plan_task ? `Task ${plan_task}: ${summary}` : summary,
  ]);
  return listing(['STEP', 'ROLE', 'MODEL', 'WHAT'], rows, 'No model has answered yet.');
}

export function agentsView(agents: RunAgent[]): string[] {
  const headings = ['AGENT', 'STATUS', 'STEPS', 'COST', 'TASK'];
  return listing(headings, agents.map(agentRow), 'No agent has begun yet.');
}

function agentRow({ id, role, plan_task, depth, status, steps, token_usage, task }: RunAgent): string[] {
  const cost = token_usage ? token_usage.cost_usd_exact : '0';
  return [
    depth === 0 && role !== 'agent' ? role : `${'· '.repeat(depth)}${id}`,
    status,
    String(steps),
    cost === null ? 'unknown' : dollars(cost),
    headline(task ?? (plan_task ? `Task ${plan_task}` : ''), TASK_CHARS),
  ];
}
