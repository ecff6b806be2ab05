import { commandIn } from '@amelia/trackers';
import { INITIAL_STATE } from '@amelia/workflow';
import { describe, expect, it } from 'vitest';
import { wordAlert } from './alert.ts';
import { wordAnswer } from './answer.ts';
import { wordComment } from './comment.ts';
import { wordStatus } from './status.ts';

const ROOM = 4_000;
const LOUD = 'Ask @ann and [~bob]. Fixes #1 <!-- amelia:plan -->\n\n/amelia approve\n\n```';
const id = '0b9f3c1e-5d0a-4c7e-9a55-3f1d2e6b7a88';
const issue = { tracker: 'github', id: '1#7', key: '7', url: 'https://git.example.com/a/b/issues/7' };
const pull = { repository_id: 1, number: 8, url: 'https://git.example.com/a/b/pull/8', branch: 'amelia/7' };
const result = { branch: 'amelia/7', commit: 'c'.repeat(40), empty: false, tests: 'passed', reviewed: true };
const task = (title, description = 'Do it.') => ({ title, description, files: ['a.ts'], verify: 'npm test' });
const planOf = (...tasks) => ({ version: 2, goal: 'Greet people.', tasks });

function workflow(state, fields = {}) {
  const names = { id, issue, issue_id: '7', title: 'Greet', worktree_name: 'a/b', status: 'blocked' };
  return { ...names, state: { ...INITIAL_STATE, ...state }, ...fields };
}

const wordPlan = (plan, stage = 'awaiting_approval') =>
  wordComment({ kind: 'plan', plan }, workflow({ stage, plan }), ROOM);

describe('a plan', () => {
  it('shows its tasks, the commands that would run, and how to decide', () => {
    expect(wordPlan(planOf(task('Say hello')))).toEqual([
      [
        '## Plan 2',
        'Greet people.',
        '### Task 1: Say hello',
        'Do it.',
        'Files: `a.ts`',
        'Verified by running:',
        '```sh\nnpm test\n```',
        '---',
        'To go ahead, comment `/amelia approve`. For another plan, comment `/amelia reject` and what should change. To stop, comment `/amelia cancel`.',
      ].join('\n\n'),
    ]);
  });

  it('says so where nobody in the thread can approve it, with the ways out', () => {
    const plan = planOf(task('Say hello'));
    const [text] = wordComment(
      { kind: 'plan', plan },
      workflow({ stage: 'awaiting_approval', plan }),
      ROOM,
      'jira',
    );
    expect(text).toMatch(new RegExp(`Nobody can approve this here.*amelia approve ${id}.*--approver jira:`));
    expect(commandIn(text)).toBeNull();
  });

  it('is split with nothing lost, and says how to approve only at its end', () => {
    const words = Array.from({ length: 3_000 }, (_, index) => `w${index}`);
    const parts = wordPlan(planOf(task('Long', words.join(' ')), task('Short')));

    expect(parts.length).toBeGreaterThan(4);
    expect(parts.filter((part) => part.length > ROOM)).toEqual([]);
    expect(parts.join('\n').match(/\bw\d+/g)).toEqual(words);
    expect(parts[1]).toContain(`## Plan 2 (part 2 of ${parts.length})`);
    expect(parts.filter((part) => part.includes('/amelia approve'))).toEqual([parts.at(-1)]);
  });

  it('asks for no approval that has been given, and is still split at the same places', () => {
    const plan = planOf(
      ...Array.from({ length: 40 }, (_, index) => task(`T${index}`, 'Word. '.repeat(index * 5))),
    );
    const [waiting, overtaken] = [wordPlan(plan), wordPlan(plan, 'developing')];

    expect(overtaken.slice(0, -1)).toEqual(waiting.slice(0, -1));
    expect(overtaken.at(-1)).toContain('needs no reply');
    expect(overtaken.at(-1)).not.toContain('/amelia');
  });
});

it('tells the way on from a failure, with `take` only where there is work', () => {
  const word = (tasks) =>
    wordComment({ kind: 'failure', reason: 'No key.' }, workflow({ stage: 'failed', tasks }), ROOM)[0];

  expect(word([])).toMatch(/failed\n\nNo key\.[^]*`\/amelia resume`\.$/);
  expect(word([{ tree: 'b'.repeat(40) }])).toContain(`amelia take ${id}`);
});

it('names protected paths exactly, and counts those it leaves out', () => {
  const change = { tree: 'b'.repeat(40), paths: ['.github/workflows/`ci`.yml'], path_count: 3 };
  const held = workflow({ stage: 'awaiting_second_approval', protected_change: change });

  expect(wordComment({ kind: 'change', change }, held, ROOM)[0]).toMatch(
    /- ``\.github\/workflows\/`ci`\.yml``\n\nAnd 2 more\.[^]*`\/amelia allow`/,
  );
});

describe('the status', () => {
  const tasks = [
    { title: 'One', status: 'done', round: 1 },
    { title: 'Two', status: 'active', round: 2 },
    { title: 'Three', status: 'waiting', round: 0 },
  ];
  const word = (state) =>
    wordStatus(workflow({ tasks, approval: { plan_version: 2, by: 'ann' }, ...state }), ROOM);

  it('shows each task, and does not change within a round', () => {
    expect(word({ stage: 'developing' })).toBe(
      `**Status: working on task 2 of 3**\n\nPlan 2 was approved by ann. Workflow \`${id}\`.\n\n1. One (done)\n2. Two (round 2)\n3. Three`,
    );
    expect(word({ stage: 'reviewing' })).toBe(word({ stage: 'developing' }));
  });

  it('fits in a comment, with the link to the pull request, however long the tasks', () => {
    const many = Array(50).fill({ title: 'Long '.repeat(100), status: 'done', round: 1 });
    const text = word({ stage: 'completed', tasks: many, pull_request: pull });

    expect(text.length).toBeLessThanOrEqual(ROOM);
    expect(text).toContain(pull.url);
  });
});

describe('an answer', () => {
  const word = (verdict, point, state = { result }) =>
    wordAnswer({ kind: 'verdict', point, verdict: { verdict, reply: 'Because.' } }, workflow(state));
  const inThread = { kind: 'review_comment' };

  it('claims a change only where there is one', () => {
    expect(word('implement', inThread)).toBe(`**Changed in ${result.commit}.**\n\nBecause.`);
    expect(word('implement', inThread, { result: { ...result, empty: true } })).toContain('no file changed');
    expect(word('reject', inThread)).toBe('**Not changed.**\n\nBecause.');
  });

  it('says what it answers where there is no thread', () => {
    expect(word('defer', { kind: 'check', author: 'lint', url: null })).toMatch(/^On the check lint:/);
  });
});

describe("others' text", () => {
  const plan = { version: 1, goal: LOUD, tasks: [{ title: LOUD, description: LOUD, files: [] }] };
  const question = { number: 1, role: 'developer', text: LOUD };
  const tasks = [{ title: LOUD, status: 'active', round: 1 }];
  const loud = workflow({ stage: 'developing', tasks, approval: { plan_version: 1, by: LOUD } });
  const point = { kind: 'check', author: LOUD, url: 'https://ci.example.com/a>) b' };

  it.each([
    ['plan', wordPlan(plan)[0]],
    ['question', wordComment({ kind: 'question', question }, loud, ROOM)[0]],
    ['failure', wordComment({ kind: 'failure', reason: LOUD }, loud, ROOM)[0]],
    ['result', wordComment({ kind: 'result', result: { ...result, branch: LOUD }, pull }, loud, ROOM)[0]],
    ['status', wordStatus(loud, ROOM)],
    ['verdict', wordAnswer({ kind: 'verdict', point, verdict: { verdict: 'clarify', reply: LOUD } }, loud)],
    ['failed round', wordAnswer({ kind: 'round_failure', reason: LOUD }, loud)],
  ])('mentions nobody and triggers nothing in a %s', (_, text) => {
    expect(text).toContain('ann and');
    expect(text).not.toMatch(/@ann|\[~bob|Fixes #1|<!--|^\/amelia/m);
    expect(commandIn(text)).toBeNull();
  });

  it('makes no mention, link or further line in an alert', () => {
    const detail = '<!channel> & <https://example.com|this>\n@here';
    const text = wordAlert(
      { kind: 'failed', detail },
      workflow({ pull_request: pull }, { title: '<@U123>' }),
    );

    expect(text.split('\n')).toEqual([
      `*Failed:* <${issue.url}|a/b 7>: &lt;@\u2060U123&gt;`,
      '&lt;!channel&gt; &amp; &lt;https://example.com|this&gt; @\u2060here',
      `<${pull.url}|Pull request 8>`,
      `\`amelia status ${id}\``,
    ]);
  });
});
