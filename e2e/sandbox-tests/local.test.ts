import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { bash, say, turnOf } from '@amelia/scripted-model';
import { STDIO_NOTEBOOK } from '@amelia/scripted-model/mcp';
import { afterAll, beforeEach, describe, expect, it } from 'vitest';
import { descendantsOf, killEach, livingProcesses } from '../support/process-tree.ts';
import { eventually } from '../support/eventually.ts';
import { plans, sharedInstallation } from '../support/suite.ts';
import { CAN_MAKE_BOXES } from './stand-ins/box.ts';
import { conformsAsSandbox } from './support/conformance.ts';
import { failureUnder, findingsUnder } from './support/failures.ts';
import { startSite } from './support/site.ts';
import { onWorkstation, processesOf } from './support/workstation.ts';

const site = await startSite();
afterAll(() => site[Symbol.dispose]());

const home = mkdtempSync(join(tmpdir(), "zoë's [home] "));
afterAll(() => rmSync(home, { recursive: true }));

function put(path, text) {
  mkdirSync(dirname(join(home, path)), { recursive: true });
  writeFileSync(join(home, path), text, { mode: 0o755 });
  return join(home, path);
}

const notebookFolders = ['..', '../../node_modules'].map((path) =>
  fileURLToPath(new URL(path, import.meta.url)),
);

let amelia;
sharedInstallation((started) => (amelia = started), {
  env: {
    HOME: home,
    PATH: `${home}/.local/bin:${process.env.PATH}`,
    AMELIA_GATEWAY_PRIVATE_HOSTS: site.name,
    AMELIA_SANDBOX_READABLE: [join(home, 'shared'), ...notebookFolders].join(':'),
  },
});

/** A process that outlives its runner is no longer the server's descendant, so each is remembered. */
const seen = new Set();
beforeEach(() => seen.clear());

const runners = () => processesOf(amelia).filter(({ command }) => command.includes('runner.js'));

const local = {
  lose: () => killEach(runners()),
  list() {
    for (const { pid } of runners().flatMap((runner) => [runner, ...descendantsOf(runner.pid)]))
      seen.add(pid);
    return livingProcesses().flatMap(({ pid, command }) => (seen.has(pid) ? command : []));
  },
};

const under = (confine) => onWorkstation(amelia, site, { ...local, profile: { sandbox: 'local', confine } });

/** What an agent is told of each command, and what the run's record says of its sandbox. */
async function run(commands, profile) {
  const architect = [...commands.map((command) => bash(command)), ...plans('Write')];
  const { workflow } = await under('auto').start({ architect }, profile);
  await workflow.reaches('blocked');
  const [{ entries }] = await workflow.record();
  const events = (await workflow.events()).filter(({ event_type }) => event_type.endsWith('confined'));
  await workflow.act('cancel');
  return { results: entries.flatMap((one) => (one.type === 'tool_result' ? one.content : [])), events };
}

describe('local, unconfined', () => {
  conformsAsSandbox(() => under('off'), { noKey: false, noWayOut: false });

  it('has your files and your network, as the record and the doctor say', async () => {
    const { results, events } = await run([`cat "${put('notes', 'Mine')}"`, `curl -sS ${site.url}`], {
      confine: 'off',
    });
    expect(results.slice(0, 2)).toEqual([expect.stringContaining('Mine'), expect.stringContaining('A page')]);
    expect(events).toMatchObject([
      { event_type: 'sandbox_unconfined', message: expect.stringContaining('confinement off') },
    ]);
    expect(await findingsUnder(amelia, { confine: 'off' })).toMatchObject([
      { status: 'warning', remedy: expect.stringContaining('--confine auto') },
    ]);
  });
});

describe.runIf(CAN_MAKE_BOXES)('local, confined (needs bubblewrap)', () => {
  conformsAsSandbox(() => under('required'), { noKey: true, noWayOut: true });

  it('has the tools of your home folder, and none of your other files', async () => {
    const tool = put(
      '.local/share/tool/bin/greet',
      '#!/bin/sh\ncat "$(dirname "$(realpath "$0")")/../lib/words"',
    );
    put('.local/share/tool/lib/words', 'Greetings');
    const installed = put('.local/bin/other', 'As it was');
    symlinkSync(tool, join(home, '.local/bin/greet'));
    const mine = [
      put('.ssh/key', 'Mine'),
      put('.local/share/keyring', 'Mine'),
      join(amelia.repository().path, 'README.md'),
    ];

    const { results, events } = await run([
      `greet; cat "${put('shared/words', ' to all')}"`,
      ...mine.map((path) => `cat "${path}"`),
      `ls "${amelia.dataDirectory}"`,
      `echo Changed > "${installed}"; echo New > "${home}/new"`,
    ]);

    expect(results.slice(0, 6)).toEqual([
      expect.stringContaining('Greetings to all'),
      ...mine.map(() => expect.stringContaining('No such file')),
      expect.not.stringContaining('database'),
      expect.stringContaining('Read-only file system'),
    ]);
    expect([readFileSync(installed, 'utf8'), existsSync(join(home, 'new'))]).toEqual(['As it was', false]);
    expect(events).toMatchObject([{ event_type: 'sandbox_confined', agent: 'architect' }]);
    expect(await findingsUnder(amelia, { confine: 'auto' })).toMatchObject([{ status: 'ok' }]);
  });

  it.each([
    ['touch /dev/shm/made', /it writes to \/dev\/shm/],
    ['cat "$SSL_CERT_FILE" > trusted', /trusted may hold a certificate/],
  ])('keeps no snapshot of a setup that the next sandbox would lack: %s', async (setup_command, reason) => {
    const { workflow } = await under('auto').start({}, { setup_command });
    await workflow.reaches('blocked');
    const events = await workflow.events();
    expect(events.find(({ event_type }) => event_type === 'setup_completed').message).toMatch(reason);
  });

  it('in place, writes to the folder, and neither to its .git nor beside it', async () => {
    const { path } = amelia.repository();
    const replies = [bash('touch new ../beside .git/hooks/post-commit; mv .git moved'), say('Done')];
    amelia.model.script = (request) => replies[turnOf(request).step];
    const profile = await amelia.profile({ confine: 'required' });

    const outcome = await amelia.cli([
      'headless',
      'run',
      '--task',
      'Try',
      '--workspace',
      path,
      '-p',
      profile,
    ]);

    expect(outcome).toMatchObject({ status: 0 });
    const made = ['new', '../beside', '.git/hooks/post-commit', 'moved'].filter((name) =>
      existsSync(join(path, name)),
    );
    expect(made).toEqual(['new']);
  });

  it("lets a project's tests serve on loopback and on sockets of their own", async () => {
    const serve = (
      address,
    ) => `node -e 'const server = net.createServer((one) => one.end("Served\\n")).listen(${address}, () => {
      const at = server.address(); net.connect(at.port ?? at).on("end", process.exit).pipe(process.stdout) })'`;
    const { results } = await run([serve('0'), serve('os.tmpdir() + "/socket"')]);
    expect(results.slice(0, 2)).toEqual(Array(2).fill(expect.stringMatching(/^Served/)));
  });

  it('confines a stdio MCP server, ends it and a command with a killed server, and goes on confined', async () => {
    const note = (text) => ({ calls: [{ name: 'mcp__notes__note', arguments: { text } }] });
    // A command that names a hidden path itself would not be confined, so a script names it.
    const peek = put('shared/peek', `cat "${put('diary', 'Mine')}"`);
    const command = `sh "${peek}" > seen.txt 2>&1; exec ${STDIO_NOTEBOOK}`;
    const untilKilled = bash(`echo once >> log.txt; test -f "${home}/shared/killed" || sleep 600`);
    const trial = await under('required').start(
      {
        developer: [note('First'), untilKilled, note('Second'), say('Done')],
      },
      { mcp_servers: [{ name: 'notes', transport: 'stdio', command, roles: ['developer'] }] },
    );
    await trial.workflow.approvePlan();
    await eventually('the command', () => local.list().some((one) => one.startsWith('sleep 600')));

    await amelia.stop('SIGKILL');
    await expect.poll(() => local.list(), { timeout: 30_000 }).toEqual([]);
    put('shared/killed', '');
    await amelia.start();

    await trial.workflow.reaches('completed');
    expect(['notes.txt', 'log.txt', 'seen.txt'].map(trial.delivered)).toEqual([
      'First\nSecond',
      'once',
      expect.stringContaining('No such file'),
    ]);
    expect(trial.calls('developer').map(({ request }) => turnOf(request).step)).toEqual([0, 1, 2, 3]);
    const confined = (await trial.workflow.events()).filter(
      ({ event_type }) => event_type === 'sandbox_confined',
    );
    expect(confined.filter(({ agent }) => agent === 'developer').length).toBeGreaterThanOrEqual(2);
  });

  it('refuses a job that cannot be confined, where the profile requires it', async () => {
    const command = `sh "${put('server.sh', '')}"`;
    const mcp_servers = [{ name: 'notes', transport: 'stdio', command, roles: ['reviewer'] }];
    const reason = /requires confinement.*MCP server notes needs .*server\.sh/;

    expect(await failureUnder(amelia, { confine: 'required', mcp_servers })).toMatch(reason);
    expect(await findingsUnder(amelia, { confine: 'required', mcp_servers })).toMatchObject([
      { status: 'failed', message: expect.stringMatching(reason) },
    ]);
  });
});
