import { readEnvironment } from '@amelia/contracts';
import { type Delivery, inert, type JiraTracker, split, TrackerOutage, Trackers } from '@amelia/trackers';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { eventually } from '../support/eventually.ts';
import { type JiraPerson, JiraStandIn } from '../support/jira/index.ts';

const PULL = {
  repository_id: 7,
  number: 12,
  url: 'https://github.example.com/acme/shop/pull/12',
  branch: 'b',
};

describe.each(['cloud', 'data-center'] as const)('the client of Jira, on %s', (flavour) => {
  let jira: JiraStandIn;
  let tracker: JiraTracker;
  let ada: JiraPerson;

  const connect = (variables = {}) =>
    new Trackers(readEnvironment({ ...jira.environment, ...variables })).jira!;
  const received = () =>
    jira.webhooks.all.splice(0).map(({ body, headers }) => tracker.receive(Buffer.from(body), headers));
  const missed = (since: Date, projects = ['PROJ']) => Array.fromAsync(tracker.missed(since, projects));

  async function meaningOf(deliveries: Delivery[]) {
    const distinct = new Map(deliveries.toReversed().map((delivery) => [delivery.key, delivery]));
    return (
      await Promise.all([...distinct.values()].reverse().map((delivery) => tracker.interpret(delivery)))
    ).flat();
  }

  async function newIssue() {
    const issue = await ada.create({ summary: 'Greet politely' });
    received();
    return { issue, link: (await tracker.find(issue.key)).link };
  }

  beforeEach(async () => {
    jira = await JiraStandIn.start(flavour);
    tracker = connect();
    ada = jira.person('ada');
  });
  afterEach(() => jira[Symbol.asyncDispose]());

  describe('reading', () => {
    it('gives an issue as Markdown, and follows it to another project', async () => {
      const issue = await ada.create({
        summary: 'Greet',
        description: 'Change `greet`.\n\n> Please',
        labels: ['ui'],
      });
      const found = await tracker.find('proj-1');
      expect(found).toEqual({
        link: { tracker: 'jira', id: issue.id, key: 'PROJ-1', url: `${jira.url}/browse/PROJ-1` },
        title: 'Greet',
        description: 'Change `greet`.\n\n> Please',
        open: true,
        labels: ['ui'],
        home: { tracker: 'jira', project: 'PROJ' },
      });

      await ada.move(issue, 'OPS');
      await ada.close(issue);
      expect(await tracker.read(found.link)).toMatchObject({
        link: { id: issue.id, key: 'OPS-1' },
        home: { project: 'OPS' },
        open: false,
      });
    });

    it('gives all pages of comments, and tells which were edited', async () => {
      const { issue, link } = await newIssue();
      for (const word of ['one', 'two', 'three', 'four', 'five']) await ada.comment(issue, word);
      await ada.editComment(issue, issue.comments[1]!, 'TWO');

      const comments = await tracker.comments(link);
      expect(comments.map(({ text }) => text)).toEqual(['one', 'TWO', 'three', 'four', 'five']);
      expect(comments.map(({ edited }) => edited)).toEqual([false, true, false, false, false]);
      expect(comments[0]!.writtenAt).toEqual(issue.comments[0]!.created);
    });

    it('knows people by an address only where Jira has checked it', async () => {
      const { issue, link } = await newIssue();
      await ada.comment(issue, 'Hello');
      const [comment] = await tracker.comments(link);
      expect(comment!.author.ids).toEqual(flavour === 'cloud' ? [ada.id, 'email:ada@example.com'] : [ada.id]);
    });

    it('tells who may edit an issue, whoever has a name like theirs', async () => {
      const { link } = await newIssue();
      const mayWrite = (id: string) => tracker.mayWrite({ name: 'someone', ids: [id] }, link);
      expect(await mayWrite(ada.id)).toBe(true);
      expect(await mayWrite(jira.person('ad', { mayEdit: false }).id)).toBe(false);
      expect(await mayWrite('github:ada')).toBe(false);
    });
  });

  describe('writing', () => {
    it("finds its own post by its mark, and not another's copy or a comment made by hand", async () => {
      const { issue, link } = await newIssue();
      await tracker.post(link, { mark: 'plan:1', markdown: 'The **plan**' });
      await ada.comment(issue, 'The plan', issue.comments[0]!.properties);
      await jira.amelia.comment(issue, '/amelia approve');

      expect(await connect().comments(link)).toMatchObject([
        { mark: 'plan:1', text: 'The **plan**' },
        { mark: null },
        { mark: null },
      ]);
    });

    it('edits a post, and tells when it has been deleted', async () => {
      const { issue, link } = await newIssue();
      const { id } = await tracker.post(link, { mark: 'status', markdown: 'Planning' });
      expect(await tracker.edit(link, id, { mark: 'status', markdown: 'Done' })).toBe(true);
      expect(await tracker.comments(link)).toMatchObject([{ id, mark: 'status', text: 'Done' }]);

      ada.deleteComment(issue, id);
      expect(await tracker.edit(link, id, { mark: 'status', markdown: 'Done' })).toBe(false);
    });

    it.each([
      '>',
      '-\n- - deep\n- # heading\n- > quoted\n- ***',
      '> # heading\n> > twice\n>\n> | a | b |\n> | - | - |\n> | 1 |',
      '| a | |\n| - | - |\n| | `b` |',
      '```\n```\n\n#\n\n[](https://example.com)',
      '**bold `code` and __bold again__** [*`linked`*](https://example.com)',
      '- [x] done\n- [ ] ![picture](https://example.com/a.png)',
    ])('writes %j so that Jira takes it', async (markdown) => {
      const { issue, link } = await newIssue();
      await tracker.post(link, { mark: 'm', markdown });
      expect(issue.comments).toHaveLength(1);
    });

    it('posts every step of a plan that is longer than a comment', async () => {
      const { issue, link } = await newIssue();
      const steps = Array.from({ length: 800 }, (_, n) => `- **Step${n}** changes \`f${n}\`, says [~ada]`);
      for (const [n, markdown] of split(inert(steps.join('\n')), tracker.commentChars).entries())
        await tracker.post(link, { mark: `plan:${n}`, markdown });

      const thread = issue.comments.map(({ text }) => text).join('\n');
      expect(thread.match(/Step\d+/g)).toEqual(steps.map((_, n) => `Step${n}`));
      expect(thread).not.toContain('[~ada]');
    });

    it('moves an issue once, and links its pull request once', async () => {
      const { issue, link } = await newIssue();
      for (let time = 0; time < 2; time++) {
        await tracker.transition(link, 'in review');
        await tracker.linkPullRequest(link, PULL);
      }
      expect(issue.status.name).toBe('In Review');
      expect(issue.histories).toHaveLength(1);
      expect(issue.remoteLinks).toMatchObject([{ object: { url: PULL.url, title: 'Pull request #12' } }]);
    });

    it('names the statuses within reach, and reopens nothing', async () => {
      const { issue, link } = await newIssue();
      await expect(tracker.transition(link, 'Shipped')).rejects.toThrow(
        'It can reach In Progress, In Review, Done.',
      );
      await ada.close(issue);
      await tracker.transition(link, 'In Progress');
      expect(issue.status.name).toBe('Done');
    });
  });

  it('takes a bare number for an issue of the only project, and guesses at none among several', async () => {
    await ada.create({ summary: 'First' });
    expect((await tracker.find('1')).link.key).toBe('PROJ-1');

    await ada.create({ project: 'OTHER', summary: 'Second' });
    await expect(tracker.find('1')).rejects.toThrow('Give its key, such as PROJ-123');
  });

  describe('failing', () => {
    it.each([
      ['PROJ-9', 'NOT_FOUND', 'Jira has no issue PROJ-9'],
      ['123', 'NOT_FOUND', 'Jira has no issue PROJ-123'],
      ['PROJ-1/../../myself', 'VALIDATION_ERROR', 'is no Jira issue'],
    ])('says what is wrong with %s', async (key, code, words) => {
      await expect(tracker.find(key)).rejects.toMatchObject({
        code,
        message: expect.stringContaining(words),
      });
    });

    it('names the variable of a wrong token, and not the token', async () => {
      const error = await connect({ JIRA_API_TOKEN: 'an-expired-token' })
        .find('PROJ-1')
        .catch((error) => error);
      expect(error.message).toContain('JIRA_API_TOKEN');
      expect(error.message).not.toContain('an-expired-token');
    });

    it.each([true, 'hang up'] as const)('takes a site that is away (%s) for an outage', async (away) => {
      jira.away = away;
      await expect(tracker.find('PROJ-1')).rejects.toBeInstanceOf(TrackerOutage);
    });

    it('sends a post once when its answer is lost', async () => {
      const { link } = await newIssue();
      jira.afterWrite = () => 'hang up';
      await expect(tracker.post(link, { mark: 'plan:1', markdown: 'Plan' })).rejects.toBeInstanceOf(
        TrackerOutage,
      );
      expect(await tracker.comments(link)).toMatchObject([{ mark: 'plan:1' }]);
    });

    it('asks nothing more for as long as a rate limit lasts', async () => {
      jira.limitRate(1, 600);
      await expect(tracker.find('PROJ-1')).rejects.toMatchObject({ retryAfterMs: 600_000 });
      await expect(tracker.find('PROJ-1')).rejects.toBeInstanceOf(TrackerOutage);
      expect(jira.requests).toHaveLength(1);
    });

    it('goes on once a rate limit is over', async () => {
      const { link } = await newIssue();
      jira.limitRate(1, 0.05);
      await expect(tracker.read(link)).rejects.toBeInstanceOf(TrackerOutage);
      expect(await eventually('an answer', () => tracker.read(link).catch(() => null))).toMatchObject({
        link,
      });
    });
  });

  describe('webhooks', () => {
    it('are refused unless their very bytes are signed', () => {
      const { body, headers } = jira.webhooks.sign('{"webhookEvent":"worklog_created"}');
      const signature = headers['x-hub-signature']!;
      const refused = expect.objectContaining({ code: 'UNAUTHORIZED' });
      expect(() => tracker.receive(Buffer.from(`${body} `), headers)).toThrow(refused);
      for (const wrong of [undefined, '', signature.slice(0, -1), [signature]])
        expect(() => tracker.receive(Buffer.from(body), { 'x-hub-signature': wrong })).toThrow(refused);
      expect(() => connect({ JIRA_WEBHOOK_SECRET: '' }).receive(Buffer.from(body), headers)).toThrow(refused);
    });

    it.each([
      'null',
      '[]',
      '{"webhookEvent":"worklog_created"}',
      '{"webhookEvent":"jira:issue_updated","issue":{"id":"1"}}',
      '{"webhookEvent":"jira:issue_created","issue":{"id":"1","fields":null}}',
      '{"webhookEvent":"comment_created","comment":null}',
    ])('like %s are ignored, and known again on a retry', async (payload) => {
      const { body, headers } = jira.webhooks.sign(payload);
      const delivery = tracker.receive(Buffer.from(body), headers);
      expect(await tracker.interpret(delivery)).toEqual([{ type: 'ignored', why: expect.any(String) }]);
      expect(tracker.receive(Buffer.from(body), { ...headers, 'x-atlassian-webhook-retry': '1' }).key).toBe(
        delivery.key,
      );
      const other = jira.webhooks.sign('{}');
      expect(tracker.receive(Buffer.from(other.body), other.headers).key).not.toBe(delivery.key);
    });

    it('without a body say how to get one', () => {
      expect(() => tracker.receive(Buffer.alloc(0), jira.webhooks.sign('').headers)).toThrow('Exclude body');
    });

    it('tell who did what, once each, and a sweep finds the same deliveries', async () => {
      const since = new Date();
      const grace = jira.person('grace');
      const issue = await ada.create({ summary: 'Greet', labels: ['ui'] });
      await grace.label(issue, 'amelia');
      await grace.assign(issue, jira.amelia);
      await ada.comment(issue, '/amelia approve');
      await ada.edit(issue, { summary: 'Greet all', description: 'Everyone' });
      await grace.transition(issue, 'In Review');
      await grace.close(issue);

      const by = (name: string) => ({
        sender: { name },
        issue: { id: issue.id, key: 'PROJ-1' },
        home: { project: 'PROJ' },
      });
      const deliveries = received();
      const happenings = await meaningOf(deliveries);
      expect(happenings).toMatchObject([
        { type: 'labelled', labels: ['ui'], ...by('ada'), at: issue.created },
        { type: 'labelled', labels: ['amelia'], ...by('grace') },
        { type: 'assigned', assignee: { ids: expect.arrayContaining([jira.amelia.id]) }, ...by('grace') },
        { type: 'commented', comment: { text: '/amelia approve', mark: null }, ...by('ada') },
        { type: 'edited', ...by('ada') },
        { type: 'ignored' },
        { type: 'closed', ...by('grace') },
      ]);

      const swept = await missed(since);
      expect(swept.map(({ key }) => key)).toEqual([...new Set(deliveries.map(({ key }) => key))]);
      expect(await meaningOf(JSON.parse(JSON.stringify(swept)))).toEqual(happenings);
    });

    it("show Amelia's own comment as its own, and make nothing of an edited comment or a removed label", async () => {
      const { issue, link } = await newIssue();
      await tracker.post(link, { mark: 'plan:1', markdown: 'Plan' });
      expect(await meaningOf(received())).toMatchObject([{ type: 'commented', comment: { mark: 'plan:1' } }]);

      const comment = await ada.comment(issue, 'Hm');
      await ada.label(issue, 'amelia', 'ui');
      received();
      await ada.editComment(issue, comment, '/amelia approve');
      await ada.unlabel(issue, 'ui');
      expect(new Set((await meaningOf(received())).map(({ type }) => type))).toEqual(new Set(['ignored']));
    });
  });

  it('tells the doctor whether the token is accepted', async () => {
    expect(await tracker.check()).toMatchObject([{ check: 'jira', status: 'ok' }]);
    expect(await connect({ JIRA_API_TOKEN: 'wrong' }).check()).toMatchObject([
      { status: 'failed', message: expect.stringContaining('JIRA_API_TOKEN') },
    ]);
  });

  describe('a sweep', () => {
    it('reads every page, and leaves out what is older or has been undone', async () => {
      const issues = [];
      for (let n = 0; n < 5; n++) issues.push(await ada.create({ summary: `Issue ${n}`, labels: ['old'] }));
      const since = new Date(+issues[4]!.created + 1);
      for (const issue of issues) await ada.label(issue, 'amelia');
      await ada.unlabel(issues[0]!, 'amelia');
      await ada.close(issues[1]!);
      await ada.transition(issues[1]!, 'To Do');

      expect((await meaningOf(await missed(since))).filter(({ type }) => type !== 'ignored')).toMatchObject(
        issues.slice(1).map(({ key }) => ({ type: 'labelled', labels: ['amelia'], issue: { key } })),
      );
    });

    it('looks at the other projects before it complains of one', async () => {
      await ada.create({ project: 'AND', summary: 'A reserved word' });
      const events: string[] = [];
      const sweep = async () => {
        for await (const { event } of tracker.missed(new Date(0), ['GONE', 'AND'])) events.push(event);
      };
      await expect(sweep()).rejects.toThrow("'GONE' does not exist");
      expect(events).toEqual(['jira:issue_created']);
    });
  });
});

it.each([
  [{ JIRA_BASE_URL: 'https://jira.example.com' }, 'JIRA_API_TOKEN is not'],
  [{ JIRA_BASE_URL: 'https://example.atlassian.net', JIRA_API_TOKEN: 'token' }, 'needs JIRA_EMAIL'],
  [{ JIRA_BASE_URL: 'example.atlassian.net' }, 'use an address such as'],
])('refuses the settings %j', (variables, words) => {
  expect(() => new Trackers(readEnvironment(variables))).toThrow(words);
});
