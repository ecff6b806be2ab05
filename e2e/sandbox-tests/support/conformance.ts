import { EventEmitter, once } from 'node:events';
import type { ProfileChanges } from '@amelia/contracts';
import {
  bash,
  type ModelCall,
  say,
  type ScriptedRole,
  turnOf,
  type WorkflowScriptOptions,
} from '@amelia/scripted-model';
import { expect, it } from 'vitest';
import type { Workflow } from '../../support/api.ts';
import type { EventSocket } from '../../support/event-socket.ts';
import { eventually } from '../../support/eventually.ts';
import { plans } from '../../support/suite.ts';

/** A workflow in the sandbox that is under test. */
export interface Trial {
  readonly workflow: Workflow;
  calls(role: ScriptedRole): ModelCall[];
  /** A file on the branch that was delivered. */
  delivered(path: string): string;
  /** Destroys the running sandbox from outside, as a failing machine would. */
  loseSandbox(): Promise<void>;
  /** The processes, containers, pods and folders that its sandboxes have at this moment. */
  remains(): Promise<string[]>;
}

/** A server of the test's own, which answers "A page". */
export interface Site {
  readonly url: string;
  /** As a profile would allow it. */
  readonly name: string;
  readonly visits: readonly unknown[];
}

export interface SandboxUnderTest {
  /** The repository has a README.md. */
  start(script: WorkflowScriptOptions, profile?: ProfileChanges): Promise<Trial>;
  listen(): Promise<EventSocket>;
  secrets(): Promise<string[]>;
  readonly site: Site;
}

export interface Claims {
  readonly noKey: boolean;
  readonly noWayOut: boolean;
}

const CURL = 'curl --silent --show-error';
/** For what is meant to run out of time, and must have begun by then on a busy machine. */
const LIMIT_SECONDS = 5;

/** What every sandbox must do, as tests of whole workflows. `sandbox` is first called inside a test. */
export function conformsAsSandbox(sandbox: () => SandboxUnderTest, claims: Claims): void {
  /** What an agent is told of each command, in a workflow that then waits for approval. */
  async function runCommands(
    commands: ReturnType<typeof bash>[],
    profile?: ProfileChanges,
  ): Promise<string[]> {
    const { workflow } = await sandbox().start({ architect: [...commands, ...plans('Write')] }, profile);
    await workflow.reaches('blocked');
    const entries = (await workflow.record()).flatMap((job) => job.entries);
    await workflow.act('cancel');
    return entries.flatMap((entry) => (entry.type === 'tool_result' ? entry.content : []));
  }

  it('runs a workflow from its setup to its delivery, meters each call, and leaves nothing behind', async () => {
    const developer = [bash('cat README.md > copy.md; cat "$HOME/ready" > ready.txt'), say('Done')];
    const trial = await sandbox().start(
      { developer },
      { setup_command: 'echo Prêt > "$HOME/ready"', test_command: 'cmp README.md copy.md' },
    );
    await trial.workflow.approvePlan();

    expect(await trial.workflow.reaches('completed')).toMatchObject({
      token_usage: { calls: 4, estimated_calls: 0 },
    });
    expect(trial.delivered('ready.txt')).toBe('Prêt');
    const setups = (await trial.workflow.events()).filter(
      ({ event_type }) => event_type === 'setup_completed',
    );
    expect(setups.map(({ message }) => message)).toEqual(
      [/kept as a snapshot/, /restored/, /restored/].map((words): unknown => expect.stringMatching(words)),
    );
    await leavesNothing(trial);
  });

  it('streams a reply while it is written, and on cancel hangs up, counts the call and goes', async () => {
    using socket = await sandbox().listen();
    const text = 'A long thought that never ends. '.repeat(20);
    const trial = await sandbox().start({ architect: [{ text, fault: { kind: 'silence' } }] });
    const streamed = await eventually('streamed text', () =>
      socket.messages
        .flatMap((message) => (message.type === 'stream' ? message.payload : []))
        .find(({ workflow_id }) => workflow_id === trial.workflow.id),
    );
    expect(streamed.text).toMatch(/^A long thought/);
    expect(await trial.remains()).not.toEqual([]);

    await trial.workflow.act('cancel');
    await leavesNothing(trial);
    await eventually('the call to be aborted', () => trial.calls('architect')[0]?.aborted);
    expect(trial.calls('architect')).toHaveLength(1);
    expect(await trial.workflow.detail()).toMatchObject({ status: 'cancelled', token_usage: { calls: 1 } });
  });

  it('ends a running command, and one in the background, on cancel', async () => {
    const trial = await sandbox().start({ architect: [bash('sleep 600 &'), bash('sleep 600')] });
    await eventually('the second command', async () => {
      const entries = (await trial.workflow.record()).flatMap((job) => job.entries);
      return entries.filter((entry) => entry.type === 'reply').length === 2;
    });
    expect(await trial.remains()).not.toEqual([]);

    await trial.workflow.act('cancel');
    await leavesNothing(trial);
    expect(trial.calls('architect')).toHaveLength(2);
  });

  it('ends a command that runs out of time, keeps its output, and goes on', async () => {
    const [late, next] = await runCommands([
      bash('echo So far; sleep 600 | cat', LIMIT_SECONDS),
      bash('echo Next'),
    ]);
    expect(late).toMatch(/So far[^]*timed out/i);
    expect(next).toContain('Next');
  });

  it('goes on in a new sandbox when one is lost, and each step takes effect once', async () => {
    const steps = [bash('echo one >> log.txt'), bash('echo two >> log.txt'), say('Done')];
    const model = new EventEmitter();
    let isLost = false;
    const trial = await sandbox().start({
      async developer({ step, request }) {
        if (step === 1 && !isLost) {
          model.emit('waiting');
          await once(request.signal, 'abort');
        }
        return steps;
      },
    });
    await Promise.all([once(model, 'waiting'), trial.workflow.approvePlan()]);
    isLost = true;
    await trial.loseSandbox();

    await trial.workflow.reaches('completed');
    expect(trial.delivered('log.txt')).toBe('one\ntwo');
    expect(trial.calls('developer').map(({ request }) => turnOf(request).step)).toEqual([0, 1, 1, 2]);
    expect((await trial.workflow.events()).map(({ event_type }) => event_type)).toContain('sandbox_lost');
    await leavesNothing(trial);
  });

  if (claims.noKey) {
    it('holds no key in the environment or the command line of any process, or in its home', async () => {
      const everyProcess = 'cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline 2>/dev/null';
      const everyFile = 'find "$HOME" -type f -exec cat {} +';
      const [seen] = await runCommands([
        bash(`{ ${everyProcess}; ${everyFile}; } | tr '\\0' '\\n' | sort -u`),
      ]);
      expect(seen).toContain('AMELIA_PROXY_KEY=');
      for (const secret of await sandbox().secrets()) expect(seen).not.toContain(secret);
    });
  }

  if (claims.noWayOut) {
    it('reaches a host only through the proxy, only if the profile allows it, and only to read', async () => {
      const { url, name, visits } = sandbox().site;
      const visitsBefore = visits.length;
      // The site may be on loopback, for which tools skip the proxy unless told otherwise.
      const proxied = `${CURL} --max-time 60 --noproxy '' ${url}`;
      const unproxied = `${CURL} --max-time ${LIMIT_SECONDS} --noproxy '*' ${url}`;

      const [refused] = await runCommands([bash(proxied)]);
      expect(refused).toContain("is not among this job's allowed hosts");

      const [direct, upload, download] = await runCommands(
        [bash(unproxied), bash(`${proxied} --data Hello`), bash(proxied)],
        { allow_hosts: [name] },
      );
      expect(direct).toMatch(/curl: \((6|7|28)\)/);
      expect(upload).toContain('is read-only from this sandbox');
      expect(download).toContain('A page');
      expect(visits).toHaveLength(visitsBefore + 1);
    });
  }
}

async function leavesNothing(trial: Trial): Promise<void> {
  await expect.poll(() => trial.remains(), { timeout: 60_000 }).toEqual([]);
}
