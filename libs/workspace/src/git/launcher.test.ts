import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Git, GitError } from './git.ts';
import { Launcher } from './launcher.ts';

const ODD = `a $(touch ran) "b" 'c' * \\ é\n-d`;
// An alias runs in a shell whose parent is git. This prints the process that started git.
const STARTER = 'ps -o ppid= -p $PPID';

function newGit(folder = 'launcher') {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'amelia-launcher-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const cwd = join(root, ODD);
  mkdirSync(cwd);
  const git = new Git({ cwd, launcher: new Launcher(resolve(root, folder)) });
  const alias = (script, args = [], input?) =>
    git.with({ settings: { 'alias.try': `!${script}` } }).text(['try', ...args], input);
  return { git, cwd, alias };
}

describe('git through a launcher', () => {
  it('is started by one shell, again and again', async () => {
    const { alias } = newGit();
    const starter = Number(await alias(STARTER));

    expect(starter).not.toBe(process.pid);
    expect(Number(await alias(STARTER))).toBe(starter);
  });

  it('gets its folder, arguments, settings and input as they are, and none of the run before', async () => {
    const { git, cwd, alias } = newGit();

    expect(await alias('pwd; cat; printf "[%s]"', [ODD, ''], ODD)).toBe(`${cwd}\n${ODD}[${ODD}][]`);
    expect(await git.with({ settings: { 'a.b': ODD } }).text(['config', 'a.b'])).toBe(ODD);
    expect(await git.ask(['config', 'a.b'])).toBeNull();
    expect(await alias('cat; ls')).toBe('');
  });

  it('lets no NUL make two words of one', async () => {
    const { git, cwd, alias } = newGit();
    const refusal = { code: 'ERR_INVALID_ARG_VALUE' };

    await expect(alias('echo', ['one\0two'])).rejects.toMatchObject(refusal);
    await expect(git.with({ cwd: `${cwd}\0x` }).run(['version'])).rejects.toMatchObject(refusal);
  });

  it('refuses in its own words', async () => {
    const refusal = await newGit()
      .git.run(['hash-object', 'absent'])
      .catch((error) => error);

    expect(refusal).toBeInstanceOf(GitError);
    expect(refusal).toMatchObject({ exitCode: 128, message: expect.stringContaining("'absent'") });
  });

  it('keeps runs apart that overlap', async () => {
    const { alias } = newGit();
    expect(await Promise.all(['1', '2', '3'].map((input) => alias('cat', [], input)))).toEqual([
      '1',
      '2',
      '3',
    ]);
  });

  it('does without the shell where its files cannot be written', async () => {
    const { alias } = newGit('/dev/null/launcher');

    expect(Number(await alias(STARTER))).toBe(process.pid);
  });

  it('goes on when the shell is killed', async () => {
    const { alias } = newGit();
    const starter = Number(await alias(STARTER));
    process.kill(starter, 'SIGKILL');

    expect(await alias('echo fine')).toBe('fine');
    expect([starter, process.pid]).not.toContain(Number(await alias(STARTER)));
  });
});
