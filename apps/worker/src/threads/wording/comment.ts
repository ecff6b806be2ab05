import { accountForm, type PullRequest, type TrackerKind, type WorkflowResult } from '@amelia/contracts';
import type { CommentContent } from '@amelia/store';
import { codeSpan, inert, inertLine } from '@amelia/trackers';
import { describeResult, waitingQuestion } from '@amelia/workflow';
import { type Letter, partsOf } from './parts.ts';
import { planSections } from './plan.ts';
import { link, roundName, type Worded } from './text.ts';

type News = Exclude<CommentContent, { kind: 'status' | 'reply' }>;

const OVERTAKEN = 'The workflow has moved on since, so this needs no reply.';

/** One comment, or several for a long text. After an outage it does not ask for what has been given meanwhile. */
export function wordComment(
  news: News,
  workflow: Worded,
  room: number,
  noApproverOn: TrackerKind | null = null,
): string[] {
  const letter = {
    ...letterOf(news, workflow),
    ...(noApproverOn && closingWithoutApprovers(news, workflow, noApproverOn)),
  };
  return partsOf(isOvertaken(news, workflow) ? { ...letter, closing: OVERTAKEN } : letter, room);
}

function letterOf(news: News, workflow: Worded): Letter {
  switch (news.kind) {
    case 'plan':
      return {
        heading: `Plan ${news.plan.version}`,
        sections: planSections(news.plan),
        closing:
          'To go ahead, comment `/amelia approve`. For another plan, comment `/amelia reject` and what should change. To stop, comment `/amelia cancel`.',
      };
    case 'question':
      return {
        heading: `Question ${news.question.number}, from the ${news.question.role.replace('_', ' ')}${news.question.task ? ` of task ${news.question.task}` : ''}`,
        sections: [inert(news.question.text)],
        closing: 'The work waits until someone comments `/amelia answer` and the answer.',
      };
    case 'change': {
      const { paths, path_count: count } = news.change;
      return {
        heading: 'A second approval is needed',
        sections: [
          'The work changes protected paths, so it has not been pushed:',
          paths.map((path) => `- ${codeSpan(path)}`).join('\n'),
          count > paths.length ? `And ${count - paths.length} more.` : '',
        ],
        closing: `Read it with \`amelia diff ${workflow.id}\`. To push it, comment \`/amelia allow\`. To send it back, comment \`/amelia reject\` and what should change.`,
      };
    }
    case 'failure':
      return {
        heading: `${roundName(workflow) ?? 'The workflow'} failed`,
        sections: [inert(news.reason)],
        closing: wayOn(workflow),
      };
    case 'result':
      return resultLetter(news.result, news.pull);
  }
}

function closingWithoutApprovers(
  { kind }: News,
  { id }: Worded,
  tracker: TrackerKind,
): Pick<Letter, 'closing'> | null {
  if (kind !== 'plan' && kind !== 'change') return null;
  const verb = kind === 'plan' ? 'approve' : 'allow';
  return {
    closing: `Nobody can ${verb} this here, since the repository lists no approvers. An approver can run \`amelia ${verb} ${id}\`. Or an admin lists some with \`amelia repo edit NAME --approver ${accountForm(tracker)}\`, and one of them comments \`/amelia ${verb}\`.`,
  };
}

function wayOn({ id, state }: Worded): string {
  const resume = 'To go on from the last step, comment `/amelia resume`.';
  const hasWork = state.tasks.some(({ tree }) => tree);
  const take = hasWork && `To put the work so far on a branch, run \`amelia take ${id}\`.`;
  const later = state.follow_up && 'A later round on the pull request takes over from this one.';
  return [resume, take, later].filter(Boolean).join(' ');
}

function resultLetter(result: WorkflowResult, pull: PullRequest | null): Letter {
  const outcome = `${inertLine(describeResult(result))}.`;
  if (!pull)
    return { heading: result.reviewed ? 'Done' : 'The work so far', sections: [outcome], closing: null };
  return {
    heading: 'The pull request is open',
    sections: [`${link(`Pull request ${pull.number}`, pull.url)} is ready for review. ${outcome}`],
    closing: null,
  };
}

function isOvertaken(news: News, { state }: Worded): boolean {
  switch (news.kind) {
    case 'plan':
      return state.stage !== 'awaiting_approval' || state.plan?.version !== news.plan.version;
    case 'question':
      return waitingQuestion(state)?.number !== news.question.number;
    case 'change':
      return state.stage !== 'awaiting_second_approval' || state.protected_change?.tree !== news.change.tree;
    case 'failure':
      return state.stage !== 'failed';
    case 'result':
      return false;
  }
}
