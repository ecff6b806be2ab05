import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { submitPlan } from '@amelia/scripted-model';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { EventSocket } from '../support/event-socket.ts';
import { eventually } from '../support/eventually.ts';
import { Installation, SUITE_LAYOUT } from '../support/installation.ts';
import { Repository } from '../support/repository.ts';
import { freePort } from '../support/servers.ts';
import { planOf } from '../support/suite.ts';
import { takenPort } from '../support/taken-port.ts';

let amelia, repository;

beforeAll(async () => {
  amelia = await Installation.create({ layout: SUITE_LAYOUT === 'embedded' ? 'embedded' : 'postgres' });
  repository = amelia.repository();
});
afterAll(() => amelia.remove());

const cli = (args, options) => amelia.cli(args, { cwd: repository.path, ...options });
const printed = async (...args) => JSON.parse((await cli([...args, '--json'])).stdout);

function expectOneLine({ status, stdout, stderr }, expectedStatus, message) {
  expect({ status, stdout }).toEqual({ status: expectedStatus, stdout: '' });
  expect(stderr).toMatch(message);
  expect(stderr).toMatch(/^error: .*\n$/);
}

describe('with no server', () => {
  it('has the version of its package', async () => {
    const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
    expect((await cli(['--version'])).stdout).toBe(`${version}\n`);
  });

  it.each([
    [['start', 'A', '--plan'], /--plan needs --queue/],
    [['start', 'a b', '--title', 'A'], /use only letters/],
    [['run'], /give a workflow, or --all/],
    [['dev', '--port', 'http'], /--port/],
    [['config', 'profile', 'create', 'x', '--max-steps', 'many'], /--max-steps/],
    [['config', 'profile', 'create', 'x', '--role', 'boss=api:m'], /The roles are architect/],
    [['config', 'server', 'set', 'max_concurrent', '0'], /max_concurrent/],
  ])('exits 2 on wrong usage: %j', async (args, message) => expectOneLine(await cli(args), 2, message));

  it('says that the one it is pointed at is away, and does not advise starting another', async () => {
    const port = await freePort();
    expectOneLine(
      await cli(['status'], { env: { AMELIA_URL: `http://127.0.0.1:${port}` } }),
      1,
      /No server is running at \S+ Check the address/,
    );
  });

  it('names a data directory or a database that cannot be used', async () => {
    await using taken = await takenPort();
    const file = join(amelia.folder, 'a file');
    writeFileSync(file, '');
    expectOneLine(await cli(['dev', '--data-dir', file]), 1, /a file cannot be used.*--data-dir/);
    const env = { AMELIA_DATABASE_URL: `postgres://me:secret@127.0.0.1:${taken.port}/amelia` };
    expectOneLine(await cli(['config', 'server', 'show'], { env }), 1, /^(?!.*secret).*AMELIA_DATABASE_URL/);
  });

  it('says so when its port is in use', async () => {
    await using taken = await takenPort();
    expectOneLine(await cli(['dev', '--port', String(taken.port)]), 1, /is in use.*--port/);
  });

  it('creates a profile', async () => {
    const args = [
      'config',
      'profile',
      'create',
      'dev',
      '--driver',
      'api',
      '--model',
      'scripted/model',
      '--role',
      'reviewer=api:a/b:free',
    ];
    expect(await printed(...args)).toMatchObject({
      active: false,
      max_review_rounds: 3,
      max_steps: 500,
      roles: { reviewer: { model: 'a/b:free' } },
    });
  });
});

describe('with a server open to the network', () => {
  let server, url, token;
  beforeAll(async () => {
    server = amelia.launch(['server', '--port', '0', '--bind-all']);
    const [, port, given] = await server.prints(/ready at http:\/\/[^:]+:(\d+)\/\?token=(\S+)/);
    [url, token] = [`http://127.0.0.1:${port}`, given];
  });
  afterAll(async () => expect(await server.end('SIGINT')).toMatchObject({ status: 0, stderr: '' }));

  it('tells a newcomer both ways on', async () => {
    await server.prints(/amelia demo[^]*OPENROUTER_API_KEY[^]*amelia config profile create/);
    expectOneLine(await cli(['start', 'A', '--title', 'A']), 1, /No profile is active/);
  });

  it('requires its token', async () => {
    expect((await fetch(`${url}/api/workflows`)).status).toBe(401);
    expect((await fetch(`${url}/api/health/ready`)).status).toBe(200);
    await expect(EventSocket.open(url)).rejects.toThrow('401');
    using client = await EventSocket.open(url, `?token=${token}&since=0`);
    expect(await eventually('the backfill', () => client.messages[0])).toEqual({
      type: 'backfill_complete',
      count: 0,
    });
    expectOneLine(await cli(['status'], { env: { AMELIA_URL: url } }), 1, /AMELIA_TOKEN/);
    expect((await cli(['status'], { env: { AMELIA_URL: url, AMELIA_TOKEN: token } })).stdout).toMatch(
      /no workflow.*amelia start/,
    );
  });

  it('refuses a second server on its data directory', async () => {
    expectOneLine(await cli(['dev', '--port', '0']), 1, /already running.*--data-dir/);
  });

  it('changes profiles and settings through it', async () => {
    const created = await cli([
      'config',
      'profile',
      'create',
      'work',
      '--driver',
      'claude',
      '--tracker',
      'jira',
      '--activate',
    ]);
    expect(created).toMatchObject({ status: 0, stderr: '' });
    expectOneLine(
      await cli(['config', 'profile', 'create', 'dev', '--model', 'm']),
      1,
      /exists already.*profile edit dev/,
    );
    await cli(['config', 'profile', 'edit', 'dev', '--test-command', 'true', '--setup-command', 'true']);
    await cli(['config', 'profile', 'edit', 'dev', '--setup-command', '', '--role', 'reviewer=']);
    await cli(['config', 'profile', 'activate', 'dev']);
    await cli(['config', 'profile', 'delete', 'work']);
    expectOneLine(await cli(['config', 'profile', 'show', 'work']), 1, /no profile "work"/);

    const { profiles } = await printed('config', 'profile', 'list');
    expect(profiles).toEqual([
      expect.objectContaining({
        name: 'dev',
        active: true,
        test_command: 'true',
        setup_command: null,
        roles: {},
      }),
    ]);
    expect(await printed('config', 'server', 'set', 'max_concurrent', '9')).toEqual({
      max_concurrent: 9,
      port: 8420,
      retention_days: 0,
      public_view: false,
      run_models: [],
      system_model_strong: '',
      system_model_fast: '',
    });
  });

  it('names a folder that is no repository, and a profile that does not exist', async () => {
    expectOneLine(
      await cli(['start', 'A', '--title', 'A'], { cwd: amelia.folder }),
      1,
      /not in a git repository.*git init/,
    );
    expectOneLine(await cli(['start', 'A', '--title', 'A', '-p', 'nope']), 1, /no profile "nope"/);
  });

  it("queues, plans and runs by issue, and keeps a model's text from steering the terminal", async () => {
    amelia.model.script = () => submitPlan({ ...planOf('Write'), goal: 'Harmless\x1b[2K\rgoal' });
    await cli(['start', 'ISSUE-123', '--title', 'Plan ahead', '--queue', '--plan']);
    await eventually('a plan', async () => (await printed('status')).plan);
    expect((await cli(['run', 'ISSUE-123'])).status).toBe(0);
    expect((await cli(['status'])).stdout).toMatch(/blocked[^]*Harmless\uFFFD\[2K\uFFFDgoal/);
    expect(await printed('cancel', '--force')).toMatchObject({ status: 'cancelled' });
  });
});

it('has a demo that needs no key, and says that its model is scripted', async () => {
  const { status, stdout } = await cli(['demo'], { env: { OPENROUTER_API_KEY: '', ANTHROPIC_API_KEY: '' } });
  const sample = new Repository(/stays in (.*)\. /.exec(stdout)[1]);
  const files = sample.files('amelia/DEMO-1');
  rmSync(dirname(sample.path), { recursive: true });
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /The model is scripted[^]*test failed[^]*branch amelia\/DEMO-1, tested and reviewed/,
  );
  expect(files).toContain('src/tip.js');
});
