import { namedTasks, type TaskProgress } from '@amelia/contracts';
import { cut, inertLine } from '@amelia/trackers';
import type { WorkflowState } from '@amelia/workflow';
import { link, paragraphs, roundName, type Worded } from './text.ts';

export function wordStatus(workflow: Worded, room: number): string {
  const { id, state } = workflow;
  const { approval, pull_request: pull, follow_up: followUp } = state;
  const round = roundName(workflow);
  const facts = [
    approval && `Plan ${approval.plan_version} was approved by ${inertLine(approval.by)}.`,
    pull && `${link(`Pull request ${pull.number}`, pull.url)}.`,
    `Workflow \`${id}\`.`,
  ];
  const text = paragraphs(
    `**${round ?? 'Status'}: ${activityOf(state)}**`,
    facts.filter(Boolean).join(' '),
    !followUp && state.tasks.map(taskLine).join('\n'),
  );
  return cut(text, room);
}

/** A round's stages share their words, since every change of the text is a write that the tracker counts. */
function activityOf({ stage, plan, tasks }: WorkflowState): string {
  switch (stage) {
    case 'pending':
    case 'planning':
    case 'validating':
      return 'planning';
    case 'awaiting_approval':
      return `waiting for approval of plan ${plan?.version}`;
    case 'awaiting_answer':
      return 'waiting for the answer to a question';
    case 'awaiting_second_approval':
      return 'waiting for a second approval';
    case 'evaluating':
      return 'reading the feedback';
    case 'developing':
    case 'testing':
    case 'reviewing':
      return `working on ${namedTasks(tasks.flatMap(({ status }, index) => (status === 'active' ? index + 1 : [])))} of ${tasks.length}`;
    case 'delivering':
      return 'pushing the work';
    case 'completed':
      return 'done';
    case 'paused':
    case 'failed':
    case 'cancelled':
      return stage;
  }
}

function taskLine({ title, status, round }: TaskProgress, index: number): string {
  const notes = { waiting: '', active: ` (round ${round})`, done: ' (done)' };
  return `${index + 1}. ${inertLine(title)}${notes[status]}`;
}
