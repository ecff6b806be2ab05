import type { ProfileChanges } from '@amelia/contracts';
import {
  approve,
  bash,
  editFile,
  readFile,
  requestChanges,
  say,
  type Script,
  type ScriptedReply,
  submitPlan,
  together,
  type Turn,
  workflowScript,
} from '@amelia/scripted-model';
import type { Beacons } from './beacons.ts';

const CHUNK_DELAY_MS = 25;

export const TASK_TITLES = ['Open the diary', 'Keep the diary', 'Close the diary'];

/** The second task takes two rounds, and each round counts twice. */
export const FINAL_COUNT = '8';

export const FILES = {
  '.gitignore': 'tools/\n',
  counter: '0\n',
  diary: '',
  tally: 'tally:\n',
  'count.sh': 'echo $(($(cat counter) + 1)) > counter\n',
};

/** The Developer speaks Anthropic's format, and the other roles OpenAI's. */
export function profile(beacons: Beacons): ProfileChanges {
  return {
    roles: { developer: { driver: 'anthropic', model: 'scripted/model' } },
    // Git ignores what this makes, so a new sandbox can count only if its setup was repeated.
    setup_command: 'mkdir tools && cp count.sh tools/',
    test_command: `echo tested >> diary; ${beacons.command('testing: the test command at count $(cat counter)')}`,
  };
}

/** No call may be lost, repeated or run out of turn without changing the tree. */
export function script(beacons: Beacons): Script {
  const tasks = TASK_TITLES.map((title) => ({ title, description: `${title}.`, files: ['diary'] }));
  const play = workflowScript({
    architect: [bash('echo planned >> diary'), submitPlan({ goal: 'Keep a diary.', tasks })],
    developer: (turn) => develop(turn, beacons),
    reviewer: ({ task, round }) => [
      bash('echo reviewed >> diary'),
      task === 2 && round === 1 ? requestChanges('Write some more.') : approve(),
    ],
  });
  return async (request) => ({ text: 'Next step.', chunkDelayMs: CHUNK_DELAY_MS, ...(await play(request)) });
}

function develop({ task, round }: Turn, beacons: Beacons): ScriptedReply[] {
  const name = `task ${task} round ${round}`;
  const note = (text: string): string => `echo "${name}: ${text} at $(cat counter)" >> diary`;
  const slowly = [note('began'), beacons.command(`command: ${name}`), 'sh tools/count.sh', note('ended')];
  return [
    together(bash(note('first')), editFile('tally', 'tally:', `tally:${task}`), bash('sh tools/count.sh')),
    together(bash(note('before')), bash(slowly.join('; ')), readFile('diary')),
    bash(note('last')),
    say(`I finished ${name}.`),
  ];
}
