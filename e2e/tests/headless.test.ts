import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { bash, loadSkill, say, submitReport, workflowScript } from '@amelia/scripted-model';
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { succeeded } from '../support/api.ts';
import { brokenRules } from '../support/atif-rules.ts';
import { eventually } from '../support/eventually.ts';
import { Installation, SUITE_LAYOUT } from '../support/installation.ts';
import { never } from '../support/suite.ts';

const read = (...path) => readFileSync(join(...path), 'utf8');
const fingerprint = (cwd) =>
  execFileSync('sh', ['-c', 'find . | sort; find . -type f -exec cksum {} + | sort'], {
    cwd,
    encoding: 'utf8',
  });

describe.runIf(SUITE_LAYOUT === 'embedded')('amelia headless', () => {
  let amelia;
  let made = 0;
  const run = (folder, ...flags) => ['headless', 'run', '--task', 'Count', '--workspace', folder, ...flags];
  const play = (developer) => (amelia.model.script = workflowScript({ developer }));

  function launch(args) {
    const program = amelia.launch(args);
    onTestFinished(() => program.end('SIGKILL'));
    return program;
  }

  function plainFolder() {
    const folder = join(amelia.folder, `dossier é ${++made}`);
    mkdirSync(folder);
    writeFileSync(join(folder, 'count.txt'), 'zero\n');
    return folder;
  }

  function keep(file, text) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  }

  beforeAll(async () => {
    amelia = await Installation.start();
    await amelia.profile({
      activate: true,
      confine: 'auto',
      setup_command: 'rm count.txt',
      deliver: 'pull-request',
    });
  });
  beforeEach(() => void (amelia.model.calls.length = 0));
  afterAll(() => amelia?.remove());

  describe('beside a server', () => {
    it('refuses bad input before any model call', async () => {
      const folder = plainFolder();
      const refusals = [
        [['headless', 'run', '--task', ' ', '--workspace', folder], 2, 'say what the agent is to do'],
        [
          run(folder, '--profile', 'absent', '--data-dir', amelia.dataDirectory),
          1,
          `amelia --data-dir '${amelia.dataDirectory}' config profile list`,
        ],
        [run(join(folder, 'missing')), 1, 'does not exist'],
        [
          run(folder, '--profile', await amelia.profile({ sandbox: 'docker' })),
          1,
          'cannot work in your folder',
        ],
      ];

      for (const [args, status, words] of refusals)
        expect(await amelia.cli(args)).toMatchObject({ status, stderr: expect.stringContaining(words) });
      expect(amelia.model.calls).toEqual([]);
    });

    it('exits 1 when the run fails, resumes it with a new budget, and reports as it was first asked to', async () => {
      const folder = plainFolder();
      play([bash('echo one >> count.txt'), say('Counted.')]);

      const failed = await amelia.cli(run(folder, '--budget-usd', '0.000001', '--report'));
      const resumed = await amelia.cli(['headless', 'resume', '--budget-usd', '50', '--json']);

      expect(failed).toMatchObject({
        status: 1,
        stdout: '',
        stderr: expect.stringContaining('amelia headless resume --budget-usd'),
      });
      expect(resumed.status).toBe(0);
      expect(JSON.parse(resumed.stdout)).toMatchObject({
        status: 'completed',
        report: { asked: expect.any(String) },
      });
      expect(read(folder, 'count.txt')).toBe('zero\none\n');
    });

    it('heeds an ignored AGENTS.md, tells of skills that it leaves out, and learns lessons, in a plain folder', async () => {
      const folder = plainFolder();
      keep(join(folder, '.gitignore'), 'AGENTS.md\n.claude\n');
      keep(join(folder, 'AGENTS.md'), 'Count in words.');
      keep(join(folder, '.claude/skills/lint/SKILL.md'), '---\ndescription: Lints.\n---\n');
      const lessons = [{ title: 'Counting', text: 'Begin at zero.', steps: [1] }];
      amelia.model.script = workflowScript({
        developer: [say('Done.')],
        critic: [submitReport({ lessons })],
      });

      const { stdout, stderr } = await amelia.cli(run(folder, '--report'));

      expect(stderr).toContain("note: left out the repository's .claude/skills/lint: It is not committed");
      expect(amelia.model.calls.map(({ request }) => request.system.includes('Count in words.'))).toEqual([
        true,
        true,
      ]);
      const [, id] = /lessons accept\|dismiss (\S+)/.exec(stdout);
      succeeded(await amelia.api.post(`/lessons/${id}/accept`));
      expect((await amelia.cli(['lessons', '--repository', folder])).stdout).toContain('Begin at zero.');
      expect(await amelia.cli(['knowledge', 'remove', `lessons/${id}.md`])).toMatchObject({ status: 0 });
    });

    it('lets no second run into a folder while one is at work, and gives up one that was stopped', async () => {
      const folder = plainFolder();
      amelia.model.script = ({ signal }) => never(signal);
      const first = launch(run(folder));
      await eventually('its call', () => amelia.model.calls.length === 1);

      expect(await amelia.cli(run(folder))).toMatchObject({
        status: 1,
        stderr: expect.stringContaining('is at work in'),
      });
      expect(await first.end('SIGTERM')).toMatchObject({ status: 130 });
      play([say('Nothing to do.')]);
      expect(await amelia.cli(run(folder))).toMatchObject({
        status: 0,
        stderr: expect.stringContaining('is given up'),
      });

      const { runs } = succeeded(await amelia.api.get(`/runs?worktree=${encodeURIComponent(folder)}`));
      expect(runs.map(({ status }) => status)).toEqual(['completed', 'cancelled']);
    });
  });

  describe('with no server', () => {
    beforeAll(() => amelia.stop('SIGTERM'));

    it("changes a repository's files and leaves no other trace, and writes the patch, trajectory and prediction", async () => {
      const repository = amelia.repository({ 'count.txt': 'zero\n', '.gitignore': 'built\n' });
      const cwd = repository.path;
      repository.write({
        built: 'ignored, but there\n',
        'mine.txt': 'mine\n',
        'AGENTS.md': 'Count in words.',
      });
      const [gitBefore, namesBefore] = [fingerprint(join(cwd, '.git')), readdirSync(cwd)];
      const out = (name) => join(amelia.folder, name);
      writeFileSync(out('all.jsonl'), '{"instance_id":"earlier"}');
      play([bash('cat built >> count.txt; git log --format=%s > log.txt'), say('Counted.')]);

      const { status, stdout, stderr } = await amelia.cli(
        run(
          '.',
          '--patch',
          out('out.patch'),
          '--trajectory',
          out('out.json'),
          '--prediction',
          out('all.jsonl'),
          '--instance-id',
          'shop-1',
        ),
        { cwd },
      );

      expect({ status, stdout }).toEqual({ status: 0, stdout: 'Counted.\n' });
      expect(stderr).toContain('cat built');
      expect(amelia.model.calls[0].request.system).toContain('Count in words.');
      expect(repository.read('count.txt')).toBe('zero\nignored, but there\n');
      expect(repository.read('log.txt')).toMatch(/^Add count/);
      expect(readdirSync(cwd)).toEqual([...namesBefore, 'log.txt'].sort());
      expect(fingerprint(join(cwd, '.git'))).toBe(gitBefore);
      expect(repository.git('apply', '--reverse', '--numstat', '--check', out('out.patch'))).toBe(
        '0\t1\tlog.txt\n0\t1\tcount.txt',
      );
      expect(brokenRules(JSON.parse(read(out('out.json'))))).toEqual([]);
      expect(
        read(out('all.jsonl'))
          .trimEnd()
          .split('\n')
          .map((line) => JSON.parse(line)),
      ).toEqual([
        { instance_id: 'earlier' },
        {
          instance_id: 'shop-1',
          model_name_or_path: 'amelia/scripted/model',
          model_patch: read(out('out.patch')),
        },
      ]);
    });

    it('goes on with no flags after Ctrl-C and after kill -9, repeats no command, and keeps what people changed', async () => {
      const folder = plainFolder();
      const waits = (word) => bash(`echo ${word} >> count.txt; sleep 600`);
      const counted = (word) => eventually(word, () => read(folder, 'count.txt').includes(word));
      const replies = [
        loadSkill('end'),
        bash('echo one >> count.txt'),
        waits('two'),
        waits('three'),
        // Where the first runner said that it is.
        bash('cp ~/skills/end/done.txt .'),
        say('Counted.'),
      ];
      keep(join(amelia.dataDirectory, 'skills/end/SKILL.md'), '---\ndescription: Ends a count.\n---\n');
      keep(join(amelia.dataDirectory, 'skills/end/done.txt'), 'done\n');
      // Not the usual script, which makes an interrupted call again.
      amelia.model.script = () => replies[amelia.model.calls.length - 1];

      const first = launch(run(folder, '--patch', join(folder, 'out.patch')));
      await counted('two');
      expect(await first.end('SIGINT')).toMatchObject({
        status: 130,
        stderr: expect.stringContaining('Go on with: amelia headless resume'),
      });
      expect(first.stderr).toContain('load_skill end');
      expect(amelia.model.calls[1].request.messages.at(-1).content).toContain(' ~/skills/end/SKILL.md');
      expect(read(folder, 'out.patch')).toContain('+one');

      const second = launch(['headless', 'resume']);
      await counted('three');
      await second.end('SIGKILL');
      writeFileSync(join(folder, 'count.txt'), 'by hand\n', { flag: 'a' });

      renameSync(folder, `${folder} moved`);
      expect(await amelia.cli(['headless', 'resume'])).toMatchObject({
        status: 1,
        stderr: expect.stringContaining('is gone'),
      });
      expect(existsSync(folder)).toBe(false);
      renameSync(`${folder} moved`, folder);

      expect(await amelia.cli(['headless', 'resume'])).toMatchObject({ status: 0, stdout: 'Counted.\n' });
      expect(read(folder, 'count.txt')).toBe('zero\none\ntwo\nthree\nby hand\n');
      expect(read(folder, 'out.patch').match(/^\+[^+].*/gm)).toEqual([
        '+one',
        '+two',
        '+three',
        '+by hand',
        '+done',
      ]);
      expect(amelia.model.calls).toHaveLength(replies.length);
      expect((await amelia.cli(['headless', 'resume'])).stderr).toContain('nothing to resume');
    });
  });
});
