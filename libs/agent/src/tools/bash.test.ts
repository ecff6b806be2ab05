import { LIMITS } from '@amelia/contracts';
import * as fc from 'fast-check';
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { describe, expect, it, vi } from 'vitest';
import { CapturedOutput } from '../shell/captured-output.ts';
import { newWorkspace } from '../testing/folder.ts';
import { newToolbox } from '../testing/toolbox.ts';
import { excerpt } from '../text.ts';

function newBash() {
  const workspace = newWorkspace();
  const call = newToolbox(workspace);
  return { ...workspace, bash: (command, timeout_seconds?) => call('bash', { command, timeout_seconds }) };
}

const hasEnded = (pid) => vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow(), { timeout: 30_000 });

describe('bash', () => {
  it('kills a whole pipeline at its limit, and returns the output so far', async () => {
    const result = await newBash().bash(`sh -c 'echo $$; exec sleep 600' | cat`, 1);

    expect(result).toMatchObject({
      is_error: true,
      content: expect.stringMatching(/^\d+\n.*timed out after 1 s/s),
    });
    await hasEnded(parseInt(result.content));
  });

  it('returns when the shell exits, and ends what it left behind with the job', async () => {
    const { bash, shell } = newBash();

    const pid = Number((await bash('sleep 600 & echo $!')).content);

    expect(await bash(`kill -0 ${pid}`)).toMatchObject({ is_error: false });
    shell.killAll();
    await hasEnded(pid);
  });

  it("neither blocks a talkative background process nor mixes it into a later command's output", async () => {
    const { bash } = newBash();
    await bash('(until [ -e go ]; do sleep 0.01; done; seq 100000 && touch done) &');

    const result = await bash('touch go; until [ -e done ]; do sleep 0.01; done; echo mine');

    expect(result.content).toBe('mine\n');
  });

  it.each([
    ['yes | head -c 500000000', 500_000_003],
    [`head -c 20000000 /dev/zero | tr '\\0' y`, 20_000_003],
  ])('shows head and tail of `%s`, and records up to the limit', async (command, bytes) => {
    const { content, full_output } = await newBash().bash(`${command}; printf END`);

    expect(content.length).toBeLessThanOrEqual(LIMITS.toolOutputShownChars);
    expect(content).toMatch(new RegExp(`^y[^]*left out[^]*END\\n\\[The output was ${bytes} bytes`));
    expect(full_output).toContain(`${bytes - LIMITS.toolOutputRecordedBytes} bytes were not kept`);
    expect(full_output.length).toBeLessThan(LIMITS.toolOutputRecordedBytes + 200);
  });

  it.each([
    [`printf '\\xff\\xfe\\x80'`, '���'],
    [`printf 'a\\0b'`, 'a␀b'],
    [`printf '\\xf0\\x9f'; sleep 0.05; printf '\\x98\\x80'`, '😀'],
    ['echo 1; echo 2 >&2; echo 3 > /dev/stderr; echo 4 > /dev/stdout', '1\n2\n3\n4\n'],
    ['cat; read -r line; echo $PAGER', 'cat\n'],
    ['true', '(no output)'],
    ['exit 3', '[Exit code 3]'],
    ['kill -KILL $$', '[The command was killed by a signal.]'],
  ])('answers `%s` with %j', async (command, content) => {
    expect(await newBash().bash(command)).toMatchObject({ content });
  });

  it('starts each command afresh at the root', async () => {
    const { bash } = newBash();
    await bash('mkdir sub; cd sub; export LEFT=over');

    expect((await bash('ls; echo "[$LEFT]"')).content).toBe('sub\n[]\n');
  });

  it('answers with an error, and goes on, when a command cannot start', async () => {
    const { bash, directory } = newBash();

    expect((await bash('echo a\0b')).content).toContain('NUL');
    expect((await bash(`: ${'x'.repeat(200_000)}`)).content).toContain('too long');
    expect((await bash('echo fine')).content).toBe('fine\n');
    rmSync(directory, { recursive: true });
    expect(await bash('true')).toMatchObject({ is_error: true });
  });
});

describe('a shell that was started ahead of its command', () => {
  function prepared() {
    const workspace = newBash();
    workspace.shell.prepare(workspace.directory);
    const listing = execFileSync('ps', ['-axww', '-o', 'pid=,ppid=,command='], { encoding: 'utf8' });
    const waiting = new RegExp(`^ *(\\d+) +${process.pid} .*BASH_EXECUTION_STRING`, 'm');
    return { ...workspace, pid: Number(waiting.exec(listing)[1]) };
  }

  it('runs that one command, as a child of the agent', async () => {
    const { bash, pid } = prepared();

    expect((await bash('echo $$ $PPID')).content).toBe(`${pid} ${process.pid}\n`);
    expect((await bash('echo $$')).content).not.toBe(`${pid}\n`);
  });

  it.each([
    [`cat <<'END'\n\\n $x "é" \u0001\n\nEND\n`],
    ['true\nno-such-program'],
    ['-x'],
    ['set -e; false; echo after'],
    ['trap "echo bye" EXIT; exit 4'],
    ['echo $0 $# "[$IFS]" "[$REPLY]"; echo >&3'],
    [`true && sh -c 'kill -KILL $$'`],
    ['echo before\nif then'],
    ['echo "open'],
    ['set -x; cat'],
  ])('gives for %j what `bash -c` does', async (command) => {
    const { shell, directory } = prepared();
    const plain = spawnSync('sh', ['-c', 'exec bash -c -- "$0" 2>&1 </dev/null', command], {
      encoding: 'utf8',
    });

    const result = await shell.run({ command, directory, timeoutSeconds: 60 });

    expect(result).toMatchObject({ output: plain.stdout, exitCode: plain.status });
  });

  it("reads a start-up file once, and hands on its environment's functions", async () => {
    const { shell, directory } = newBash();
    writeFileSync(join(directory, 'start-up'), 'echo read');
    const env = { BASH_ENV: './start-up', 'BASH_FUNC_greet%%': '() { echo hello; }' };

    const result = await shell.run({ command: 'greet', directory, timeoutSeconds: 60, env });

    expect(result.output).toBe('read\nhello\n');
  });

  it('is replaced if it was killed meanwhile', async () => {
    const { bash, pid } = prepared();
    process.kill(pid, 'SIGKILL');
    await hasEnded(pid);

    expect((await bash('echo fine')).content).toBe('fine\n');
  });

  it('is replaced if its folder was', async () => {
    const { bash, directory, pid } = prepared();
    rmSync(directory, { recursive: true });
    mkdirSync(directory);

    expect((await bash('touch new; ls')).content).toBe('new\n');
    await hasEnded(pid);
  });

  it('ends with the job', async () => {
    const { shell, pid } = prepared();
    shell.killAll();
    await hasEnded(pid);
  });
});

describe('output that is cut', () => {
  it('is well-formed text within its limit, wherever the cut falls', async () => {
    const text = fc.string({ unit: fc.constantFrom('😀', 'a'), minLength: 60, maxLength: 200 });
    await fc.assert(
      fc.property(text, fc.integer({ min: 50, max: 120 }), (whole, maxChars) => {
        const shown = excerpt(whole, maxChars);
        return shown.isWellFormed() && shown.length <= maxChars;
      }),
      { seed: 1 },
    );
  });

  it('keeps the same start and end however it arrives', async () => {
    await fc.assert(
      fc.property(fc.array(fc.string({ maxLength: 30 }), { maxLength: 30 }), (chunks) => {
        const output = new CapturedOutput(20);
        for (const chunk of chunks) output.add(Buffer.from(chunk));
        const whole = chunks.join('');
        const gap = `\n[... ${whole.length - 20} bytes were not kept ...]\n`;
        expect(output.text()).toBe(whole.length > 20 ? whole.slice(0, 10) + gap + whole.slice(-10) : whole);
      }),
      { seed: 1 },
    );
  });

  it('is let go of while it is read', async () => {
    const output = new CapturedOutput(4_000);
    const chunks = Array.from({ length: 1_000 }, () => {
      const memory = new ArrayBuffer(1_000);
      output.add(Buffer.from(memory));
      return new WeakRef(memory);
    });

    await setImmediate();
    setFlagsFromString('--expose-gc');
    runInNewContext('gc')();

    expect(chunks.filter((chunk) => chunk.deref()).length).toBeLessThan(10);
    expect(output.totalBytes).toBe(1_000_000);
  });
});
