import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { describe, expect, it } from 'vitest';
import { DEVELOP, REVIEW, useRunner } from './testing/job.ts';
import { APPROVAL, bash, calling, inTurn, REPORT } from './testing/scripts.ts';

const newJob = useRunner();
const welcome = calling('edit_file', { path: 'greeting.txt', old_string: 'hello', new_string: 'welcome' });
const promptOf = (job) => job.model.calls[0].request.messages[0].text;
const resultsOf = (job) => job.proxy.journal.filter((entry) => entry.type === 'tool_result');

describe('a job', () => {
  it("gives the Architect's plan, made with both AGENTS.md files in view", async () => {
    const plan = {
      goal: 'Warmth.',
      tasks: [{ title: 'Greet', description: 'Do it.', files: ['greeting.txt'] }],
    };
    const job = await newJob(inTurn(bash('cat greeting.txt'), calling('submit_plan', plan)), {
      assignment: { kind: 'plan', previous: null, feedback: [], problems: [] },
    });

    expect(await job.run()).toBe(0);

    expect(job.proxy.result).toEqual({ outcome: 'planned', plan });
    expect(resultsOf(job)[0].content).toBe('hello\n');
    expect(job.model.calls[0].request.system).toMatch(/Keep lines short[^]*Write British English/);
  });

  it.each(['openai-chat', 'anthropic'] as const)("saves a Developer's work over %s", async (format) => {
    const job = await newJob(inTurn({ ...welcome, text: 'Editing. ' }), {
      setup_command: 'echo made > by-setup',
    });
    job.proxy.spec.model.format = format;

    expect(await job.run()).toBe(0);

    expect(job.proxy.result).toEqual({ outcome: 'developed', summary: 'All done.' });
    expect(job.proxy.liveText).toBe('Editing. All done.');
    expect(await job.savedFile('greeting.txt')).toBe('welcome\n');
    await expect(job.savedFile('by-setup')).rejects.toThrow('ENOENT');
  });

  it('lets the evaluator search, runs nothing of the repository, and wants a verdict on each point', async () => {
    const about = { kind: 'comment', author: 'octocat', path: null, line: null, context: null, url: null };
    const points = ['p', 'q'].map((id) => ({ ...about, id, text: 'Too cold.' }));
    const verdicts = points.map(({ id }) => ({ point_id: id, verdict: 'defer', reply: 'Later.' }));
    const script = inTurn(
      ...['hel+o', '--help', '('].map((pattern) => calling('search', { pattern })),
      calling('submit_evaluation', { verdicts: verdicts.slice(1) }),
      calling('submit_evaluation', { verdicts }),
    );
    const job = await newJob(script, { setup_command: 'exit 1' });
    const planned_on = job.proxy.spec.source.commit;
    job.proxy.spec.assignment = { kind: 'evaluate', plan: DEVELOP.plan, planned_on, points };

    await job.run();

    expect(job.proxy.result).toEqual({ outcome: 'evaluated', verdicts });
    expect(resultsOf(job).map(({ content }) => content)).toEqual([
      'greeting.txt:1:hello\n',
      'Nothing matches.',
      expect.stringMatching(/Unmatched|parenthes/),
      expect.stringMatching(/^Point p has 0 verdicts/),
      'Evaluation accepted.',
    ]);
  });

  it('keeps the work of a job that fails', async () => {
    const job = await newJob(inTurn(welcome), { max_steps: 1 });

    expect(await job.run()).toBe(0);

    expect(job.proxy.result).toMatchObject({
      outcome: 'failed',
      reason: expect.stringMatching(/limit of 1 steps/),
    });
    expect(await job.savedFile('greeting.txt')).toBe('welcome\n');
  });

  it('does not let a Developer finish with work that git would drop', async () => {
    const job = await newJob(
      inTurn(bash('git init -q lib; echo x > lib/a'), REPORT, bash('rm -rf lib/.git')),
    );

    await job.run();

    expect(job.model.calls[2].request.messages.at(-1).text).toMatch(/nested repository/);
    expect(await job.savedFile('lib/a')).toBe('x\n');
  });

  it("keeps the runner's own variables out of the shell, and a long output whole in the record", async () => {
    const job = await newJob(inTurn(bash('echo "[$AMELIA_LIFELINE$AMELIA_WORK_DIR]"; seq 50000')));

    await job.run();

    const [{ content, full_output }] = resultsOf(job);
    expect(content).toMatch(/^\[\]\n1\n[^]*left out[^]*\n50000\n/);
    expect(full_output).toContain('\n25000\n');
  });

  it('says so when a setting for the model calls is wrong', async () => {
    const job = await newJob(inTurn());

    await job.run({ AMELIA_MODEL_RETRIES: 'many' });

    expect(job.proxy.result).toMatchObject({
      outcome: 'failed',
      reason: expect.stringMatching(/^AMELIA_MODEL_RETRIES/),
    });
  });
});

describe('a setup command that fails', () => {
  it('fails the job before any model call, when no agent can be to blame', async () => {
    const job = await newJob(inTurn(), { setup_command: 'echo one; echo no such package >&2; exit 3' });

    await job.run();

    expect(job.proxy.result.reason).toMatch(
      /^[^\n]*exit code 3.*one no such package.*--setup-command.*resume`\.$/,
    );
    expect(job.model.calls).toEqual([]);
  });

  it('on changed files counts as failed tests, and is told to the Developer', async () => {
    const job = await newJob(inTurn(welcome), {
      setup_command: 'grep hello greeting.txt || ! echo lost hello',
    });
    await job.run();

    job.handOver(REVIEW, inTurn(APPROVAL));
    await job.run();
    expect(job.proxy.result).toEqual({ outcome: 'tests_failed' });
    expect(job.proxy.journal.at(-1).results[0]).toMatchObject({ kind: 'setup', exit_code: 1 });

    const { tree } = job.proxy.spec.assignment;
    job.handOver(DEVELOP, inTurn());
    job.proxy.spec.assignment.tree = tree;
    await job.run();
    expect(promptOf(job)).toMatch(/setup command failed with exit code 1.*\n\nlost hello/);
  });
});

describe('a review', () => {
  it('starts from checks that the runner ran, and from the files as the Developer left them', async () => {
    const job = await newJob(inTurn(welcome), { test_command: 'echo tidied > greeting.txt; echo 3 passing' });
    await job.run();
    job.handOver(REVIEW, inTurn(bash('cat greeting.txt'), APPROVAL));

    await job.run();

    expect(job.proxy.journal[0].results).toMatchObject([
      { kind: 'verify', exit_code: 0 },
      { kind: 'test', exit_code: 0, output: '3 passing\n' },
    ]);
    expect(promptOf(job)).toMatch(/-hello\n\+welcome[^]*test command passed[^]*3 passing/);
    expect(resultsOf(job)[0].content).toBe('welcome\n');
    expect(job.proxy.result).toMatchObject({ outcome: 'reviewed', review: { approved: true } });
  });

  it('buys no verdict on a last task whose tests do not pass', async () => {
    const changes = { assignment: REVIEW, test_command: 'sleep 600', command_timeout_seconds: 1 };
    const job = await newJob(inTurn(APPROVAL), changes);

    await job.run();

    expect(job.proxy.result).toEqual({ outcome: 'tests_failed' });
    expect(job.proxy.journal[0].results[1]).toMatchObject({ kind: 'test', timed_out: true, exit_code: null });
    expect(job.model.calls).toEqual([]);
  });

  it('leaves failing tests between tasks to the Reviewer, and runs them once however often it starts', async () => {
    const job = await newJob(inTurn(bash('cat "$OUTSIDE/runs"'), bash('cat "$OUTSIDE/runs"; :'), APPROVAL), {
      assignment: { ...REVIEW, final: false },
      test_command: 'echo ran >> "$OUTSIDE/runs"; exit 1',
      max_steps: 1,
    });
    await job.run();
    Object.assign(job.proxy.spec, { max_steps: 9, resumed_at: job.proxy.journal.length });

    await job.run();

    expect(promptOf(job)).toContain('test command failed with exit code 1');
    expect(resultsOf(job)[1].content).toBe('ran\n');
    expect(job.proxy.result.outcome).toBe('reviewed');
  });

  it('records that there was nothing to run', async () => {
    const tasks = [{ title: 'Greet', description: 'Do it.', files: [] }];
    const job = await newJob(inTurn(APPROVAL), {
      assignment: { ...REVIEW, plan: { ...REVIEW.plan, tasks } },
    });

    await job.run();

    expect(job.proxy.journal[0]).toEqual({ type: 'checks', results: [] });
    expect(promptOf(job)).toContain('no test command');
  });
});

describe('a Developer whose repository is on a server', () => {
  it('asks its model first, and if the files cannot be had, keeps the reply and runs nothing', async () => {
    const job = await newJob(inTurn(bash('touch "$OUTSIDE/ran"')));
    await using host = createServer((_, response) => {
      response.writeHead(404).end();
    });
    await once(host.listen(0, '127.0.0.1'), 'listening');
    job.proxy.spec.source.url = `http://127.0.0.1:${host.address().port}/gone`;

    await job.run();

    expect(job.proxy.journal.map(({ type }) => type)).toEqual(['prompt', 'reply']);
    expect(job.proxy.result).toMatchObject({ outcome: 'failed', reason: expect.stringContaining('/gone') });
    expect(readdirSync(job.outside)).toEqual([]);
  });
});
