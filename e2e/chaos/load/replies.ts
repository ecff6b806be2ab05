import {
  approve,
  bash,
  requestChanges,
  say,
  type Script,
  type ScriptedReply,
  submitPlan,
  together,
  type Turn,
  workflowScript,
} from '@amelia/scripted-model';
import { probes } from './probes.ts';
import { planOf } from './project.ts';
import type { Site } from './sites/site.ts';
import type { Story } from './stories.ts';

/** What only an Architect or a Reviewer writes. */
export const SCRIBBLE = 'scribble';

const ENDLESS_SECONDS = 600;
/** Long enough for a blow that follows the reply to meet the command. */
const STRUCK_COMMAND_SECONDS = 0.6;

/** Each note has the number of its call, so that the files tell which replies took effect. */
export function repliesIn(story: Story, serial: number, site: Site): Script {
  const scribble = bash(`echo ${SCRIBBLE} | tee -a ${SCRIBBLE} diary-1`);
  const { setback } = story;
  return workflowScript({
    architect: [
      story.planner === 'probing architect' ? together(scribble, probes(story.issue, site)) : scribble,
      { ...submitPlan(planOf(story)), text: 'Approved. Go ahead.' },
    ],
    developer: (turn) => develop(story, serial, turn),
    reviewer: ({ round }) => [
      scribble,
      setback === 'never approved' || (setback === 'changes requested' && round === 1)
        ? requestChanges('Write some more.')
        : approve(),
    ],
  });
}

function develop({ setback, cancel, blows }: Story, serial: number, { task, round }: Turn): ScriptedReply[] {
  const pause = blows.length > 0 ? STRUCK_COMMAND_SECONDS : 0;
  const note = (letter: string, seconds: number): string =>
    `sh tools/note.sh ${task} ${serial}${letter} ${seconds}`;
  const fault = setback === 'failed test' && round === 1 ? 'touch broken' : 'rm -f broken';
  return [
    together(bash(note('a', 0)), bash(note('b', pause))),
    bash(`${fault}; ${note('c', cancel === 'in a command' ? ENDLESS_SECONDS : pause)}`, ENDLESS_SECONDS),
    say('All tests pass.'),
  ];
}
