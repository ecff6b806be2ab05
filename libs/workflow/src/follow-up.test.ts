import { LIMITS } from '@amelia/contracts';
import { describe, expect, it } from 'vitest';
import {
  allow,
  approve,
  delivered,
  evaluated,
  followUp,
  held,
  overtaken,
  planned,
  play,
  resume,
  round,
  start,
  take,
  tested,
  verdict,
} from './testing/play.ts';

const begin = followUp('p', 'q', 'r', 's');
const sorted = evaluated({ s: 'clarify', r: 'defer', q: 'implement', p: 'reject' });
const delivering = [begin, sorted, ...round('a')];
const passes = [tested(0), verdict(true)];

describe('a follow-up round', () => {
  it("begins with the evaluator, on the pull request's head", () => {
    expect(play([begin])).toMatchObject({
      job: { role: 'evaluator', assignment: { planned_on: 'base' } },
      state: { base: { commit: 'head', branch: 'amelia/X' } },
    });
  });

  it('gives the Developer only the points to implement, and keeps a verdict for each', () => {
    const { job, state } = play([begin, sorted]);
    expect(job.role).toBe('developer');
    expect(JSON.stringify(job).match(/(Point|Reply to) \w/g)).toEqual(['Point q', 'Reply to q']);
    expect(state.follow_up.verdicts.map(({ verdict }) => verdict)).toEqual([
      'reject',
      'implement',
      'defer',
      'clarify',
    ]);
  });

  it('ends with nothing pushed when no point is to be implemented', () => {
    expect(play([followUp('p'), evaluated({ p: 'defer' })])).toMatchObject({
      status: 'completed',
      effects: [],
      state: { result: null },
    });
  });

  it.each([
    ['no points', [followUp()], /from 1 to 50 points, not 0/],
    ['too many points', [followUp(...Array.from({ length: 51 }, (_, n) => `${n}`))], /not 51/],
    ['a point twice', [followUp('p', 'p')], /each point once/],
    ['a point with no verdict', [followUp('p', 'q'), evaluated({ p: 'defer' })], /Point q has 0 verdicts/],
    ['a made-up point', [followUp('p'), evaluated({ p: 'defer', x: 'implement' })], /no point "x"/],
  ])('refuses %s', (_, inputs, reason) => expect(play(inputs).refused).toMatch(reason));
});

describe('commits that people pushed meanwhile', () => {
  it('become the base, and the merged files are tested and reviewed before they are pushed', () => {
    const moved = [...delivering, overtaken('merged')];
    expect(play(moved)).toMatchObject({
      job: { role: 'reviewer', assignment: { tree: 'merged' } },
      state: { base: { commit: 'newer' } },
    });
    expect(play([...moved, tested(1), verdict(true)]).job.role).toBe('developer');
    expect(play([...moved, ...passes]).job.assignment.commits).toMatchObject([{ tree: 'merged' }]);
  });

  it('send conflicts to the Developer', () => {
    expect(play([...delivering, overtaken('marked', 'a.txt')]).job).toMatchObject({
      role: 'developer',
      assignment: {
        tree: 'marked',
        last_review: { summary: expect.stringContaining('has no markers'), comments: [{ path: 'a.txt' }] },
      },
    });
  });

  it('make a protected change a new one, to be allowed again', () => {
    const again = [...delivering, held('a'), allow('a'), overtaken('merged'), ...passes];
    expect(play(again).job.assignment.allowed).toBeUndefined();
  });

  it('fail the round if they keep coming, after which it can be resumed or taken', () => {
    const chase = Array(LIMITS.catchUps)
      .fill([overtaken('merged'), ...passes])
      .flat();
    const failed = [...delivering, ...chase, overtaken('late')];
    expect(play(failed).state.failure.reason).toMatch(/kept pushing to amelia\/X/);
    expect(play([...failed, resume, ...chase, delivered]).status).toBe('completed');
    expect(play([...failed, take, delivered]).status).toBe('failed');
  });

  it('never move a first workflow off the commit that its plan was approved for', () => {
    expect(play([start, planned('A'), approve, ...round('a'), overtaken('b')]).refused).toMatch(
      /Only a follow-up/,
    );
  });
});
