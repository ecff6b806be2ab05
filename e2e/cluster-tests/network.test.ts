import { GATEWAY_PORTS, SIDECAR_PORTS } from '@amelia/contracts';
import { describe, expect, it, onTestFinished } from 'vitest';
import { setEnforcement } from '../cluster/controls.ts';
import { MODEL_KEY } from '../support/installation.ts';
import { AgentShell } from './support/agent-shell.ts';
import { exec, kubectl } from './support/kubernetes.ts';
import { REGISTRY_TOKEN } from './support/outside/outside.ts';
import { NPM_TARBALL, WHEEL } from './support/outside/registries.ts';
import { NAMESPACE, podOf } from './support/release.ts';
import { needsTestCluster, sharedRelease } from './support/suite.ts';

let amelia, hosts;
sharedRelease((installed) => ({ hosts } = (amelia = installed).outside));

const curl = (url, ...options) =>
  `curl --silent --show-error --write-out ' %{http_code}' ${options.join(' ')} ${url}`;
const allowing = (...allowed) => ({ profile: { allow_hosts: allowed.map(({ name }) => name) } });
const addressOf = (service, namespace = NAMESPACE) =>
  kubectl('get', 'service', service, `--namespace=${namespace}`, '--output=jsonpath={.spec.clusterIP}');

/** A worker is the control: its network is open, and it holds every key. */
async function inWorker(command) {
  return (await exec(await podOf('architect'), ['bash', '-c', command])).output.trim();
}

async function refusalsOf({ workflow }) {
  await workflow.event('egress_refused');
  return (await workflow.eventsOf('egress_refused')).map(({ data }) => `${data.kind} ${data.host}`);
}

describe('past its sidecar', () => {
  it('an agent can connect to nothing that a worker can, but for the gateway', async () => {
    const [shell, other] = await Promise.all([AgentShell.open(amelia), AgentShell.open(amelia)]);
    const { address, port } = hosts.npm.endpoint;
    const targets = {
      'a listed host': [address, port],
      "another job's pod": [(await other.workflow.runningPod()).status.podIP, SIDECAR_PORTS.link],
      'the database': [await addressOf('amelia-postgresql'), 5432],
      'the queue': [await addressOf('amelia-valkey'), 6379],
      "Amelia's API": [await addressOf('amelia-api'), 8420],
      "the API's pod": [(await podOf('api')).status.podIP, 8420],
      'a worker': [(await podOf('developer')).status.podIP, 8422],
      "the gateway's metrics": [await addressOf('amelia-gateway'), GATEWAY_PORTS.status],
      "the cluster's API server": [await addressOf('kubernetes', 'default'), 443],
    };
    const knock = (name, address, port) =>
      `(timeout 3 bash -c ': < /dev/tcp/${address}/${port}' 2> /dev/null && echo "${name}") &`;
    const knocks = Object.entries(targets)
      .map(([name, target]) => knock(name, ...target))
      .join('\n');
    const atGateway = knock('the gateway', await addressOf('amelia-gateway'), GATEWAY_PORTS.tunnel);

    expect(await shell.run(`${knocks}\n${atGateway}\nwait`)).toBe('the gateway');
    expect(hosts.npm.connections).toBe(0);
    expect((await inWorker(`${knocks}\nwait`)).split('\n').toSorted()).toEqual(
      Object.keys(targets).toSorted(),
    );
  });

  it("an agent has no DNS, even if it knows the server's address", async () => {
    const shell = await AgentShell.open(amelia);
    const name = hosts.offTheList.name;
    const bySystem = `getent hosts ${name} > /dev/null && echo found || echo failed`;
    const server = await addressOf('kube-dns', 'kube-system');
    const fromServer = (tries) => `node -e "
      const resolver = new dns.promises.Resolver({ timeout: 2000, tries: ${tries} });
      resolver.setServers(['${server}']);
      resolver.resolve4('kubernetes.default.svc.cluster.local').then(() => 'found', () => 'failed').then(console.log)" 2> /dev/null`;

    expect(await shell.run(`${bySystem}; ${fromServer(1)}`)).toBe('failed\nfailed');
    // The server may be slow to answer.
    expect(await inWorker(`${bySystem}; ${fromServer(10)}`)).toBe('found\nfound');
  });

  it('the gateway does nothing for an agent', async () => {
    const shell = await AgentShell.open(amelia);
    const url = hosts.npm.url + NPM_TARBALL;
    const gateway = `--proxy http://${await addressOf('amelia-gateway')}:${GATEWAY_PORTS.tunnel}`;
    const placeholder = '--proxy-header "Proxy-Authorization: Bearer $AMELIA_PROXY_KEY"';

    expect(await shell.run(curl(url, gateway))).toContain('407');
    expect(await shell.run(curl(url, gateway, placeholder))).toContain('407');
    expect(hosts.npm.connections).toBe(0);
    expect(await shell.run(curl(url, '--output /dev/null'))).toBe('200');
  });

  it("a sidecar's link is for the holder of the worker's certificate alone", async () => {
    const shell = await AgentShell.open(amelia);
    const pod = await shell.workflow.runningPod();
    const greeting = (host, folder) => `node -e "
      const read = (name) => '${folder}' ? fs.readFileSync('${folder}/' + name) : undefined;
      https.get({
        host: '${host}', port: ${SIDECAR_PORTS.link}, path: '/pods/${pod.metadata.uid}', agent: false,
        cert: read('tls.crt'), key: read('tls.key'), rejectUnauthorized: false,
        headers: { connection: 'upgrade', upgrade: 'websocket', 'sec-websocket-version': 13, 'sec-websocket-key': '${btoa('sixteen letters.')}' },
      })
        .on('upgrade', (answer, socket) => (console.log('admitted'), socket.destroy()))
        .on('response', (answer) => console.log(answer.resume().statusCode))
        .on('error', (error) => console.log(error.code))" 2> /dev/null`;
    const inSidecar = async (command) => (await exec(pod, ['bash', '-c', command], 'sidecar')).output.trim();

    expect(await shell.run(greeting('127.0.0.1', ''))).toMatch(/CERTIFICATE_REQUIRED/);
    expect(await inWorker(greeting(pod.status.podIP, ''))).toMatch(/CERTIFICATE_REQUIRED/);
    expect(await inSidecar(greeting('127.0.0.1', '/amelia/link'))).toBe('401');
    expect(await inWorker(greeting(pod.status.podIP, '/etc/amelia/link'))).toBe('admitted');
    expect(await shell.run('echo still here')).toBe('still here');
  });
});

describe('through its sidecar', () => {
  it('a host off the list is refused, until a profile lists it', async () => {
    const { offTheList } = hosts;
    const shell = await AgentShell.open(amelia);

    expect(await shell.run(curl(offTheList.url))).toMatch(`--allow-host ${offTheList.name}\n 403`);
    expect(offTheList.connections).toBe(0);
    expect(await refusalsOf(shell)).toEqual([`not_allowed ${offTheList.name}`]);

    const allowed = await AgentShell.open(amelia, allowing(offTheList));
    expect(await allowed.run(curl(offTheList.url))).toBe('A page\n 200');
  });

  it('a listed host takes no upload and no push', async () => {
    const shell = await AgentShell.open(amelia);
    const { project } = shell.workflow;
    const url = hosts.npm.url + NPM_TARBALL;

    for (const upload of [
      '--upload-file README.md',
      '--data @README.md',
      '--request GET --data @README.md',
    ]) {
      expect(await shell.run(curl(url, upload))).toMatch(/is read-only from this sandbox[^]* 403$/);
    }
    expect(await shell.run('git push origin HEAD:refs/heads/by-agent')).toMatch(
      /is read-only from this sandbox/,
    );
    expect(hosts.npm.visits).toEqual([]);
    expect(hosts.git.visits.filter(({ path }) => path.includes('receive-pack'))).toEqual([]);
    expect(new Set(await refusalsOf(shell))).toEqual(
      new Set([`read_only ${hosts.npm.name}`, `read_only ${hosts.git.name}`]),
    );

    const upload = `node -e "fetch('${url}', { method: 'PUT', body: 'x' }).then(({ status }) => console.log(status))"`;
    const push = `cd $(mktemp -d) && git clone -q ${amelia.outside.git.credentialsAt(project.url)} . && git push -q origin HEAD:by-worker`;
    expect(await inWorker(`${upload} 2> /dev/null; ${push}`)).toBe('200');
    expect(project.hosted.git('branch', '--list', '--format=%(refname:short)', 'by-*')).toBe('by-worker');
  });

  it('`npm ci` and `pip install` work unconfigured', async (test) => {
    needsTestCluster(test);
    const manifest = { name: 'sample', dependencies: { greeting: '1.0.0' } };
    const greeting = { version: '1.0.0', resolved: `https://registry.npmjs.org${NPM_TARBALL}` };
    const lock = {
      name: 'sample',
      lockfileVersion: 3,
      packages: { '': manifest, 'node_modules/greeting': greeting },
    };
    const files = { 'package.json': JSON.stringify(manifest), 'package-lock.json': JSON.stringify(lock) };
    const shell = await AgentShell.open(amelia, { project: amelia.outside.project(files) });

    expect(await shell.run(`npm ci && node -p "require('greeting')"`)).toMatch(/Hello from npm$/);
    const python = 'pip install greeting && python3 -c "import greeting; print(greeting.text)"';
    expect(await shell.run(python)).toMatch(/Hello from PyPI$/);
    expect(hosts.npm.visits).toContainEqual({ method: 'GET', path: NPM_TARBALL });
    expect(hosts.pythonFiles.visits).toContainEqual({ method: 'GET', path: WHEEL });
    expect(await shell.workflow.eventsOf('egress_refused')).toEqual([]);
  });

  it("`git fetch` works unconfigured, on the job's own repository and not its neighbour", async () => {
    const shell = await AgentShell.open(amelia);
    const { hosted } = shell.workflow.project;
    const later = hosted.git('commit-tree', '-p', 'trunk', '-m', 'Later', 'trunk^{tree}');
    hosted.git('branch', 'later', later);

    expect(await shell.run('git fetch --quiet origin && git rev-parse origin/later')).toBe(later);
    expect(await shell.run(`git fetch ${amelia.outside.project().url}`)).toMatch(/could not read Username/);
    expect(hosts.git.visits.at(-1)).toMatchObject({ authorization: undefined });
  });

  it("a private registry gets the operator's credential in place of the agent's", async () => {
    const { privateRegistry, npm } = hosts;
    const shell = await AgentShell.open(amelia, allowing(privateRegistry));
    const download = ({ url }) =>
      `curl --verbose --header 'Authorization: Bearer own' ${url}${NPM_TARBALL} | tar -xzO package/index.js`;

    const output = await shell.run(download(privateRegistry));
    expect(output).toContain('Hello from npm');
    expect(output).not.toContain(REGISTRY_TOKEN);
    expect(privateRegistry.visits).toMatchObject([{ authorization: `Bearer ${REGISTRY_TOKEN}` }]);
    await shell.run(download(npm));
    expect(npm.visits).toMatchObject([{ authorization: undefined }]);
  });

  it('a host with a private address is refused, unless the operator lists it', async () => {
    const { listedPrivate, unlistedPrivate } = hosts;
    const shell = await AgentShell.open(amelia, allowing(listedPrivate, unlistedPrivate));

    expect(await shell.run(curl(unlistedPrivate.url))).toMatch(/has a private address[^]* 403$/);
    expect(unlistedPrivate.connections).toBe(0);
    expect(await refusalsOf(shell)).toEqual([`private_address ${unlistedPrivate.name}`]);
    expect(await shell.run(curl(listedPrivate.url))).toBe('A page\n 200');
    const visit = `node -e "fetch('${unlistedPrivate.url}').then(({ status }) => console.log(status))" 2> /dev/null`;
    expect(await inWorker(visit)).toBe('200');
  });

  it('a model call made with curl is in the ledger, and there is no way around the meter', async () => {
    const shell = await AgentShell.open(amelia, allowing(hosts.model));
    const body = JSON.stringify({
      model: 'scripted/model',
      messages: [{ role: 'user', content: 'From curl' }],
    });
    const ask = (base) =>
      curl(
        `${base}/chat/completions`,
        '--header "Authorization: Bearer $AMELIA_PROXY_KEY"',
        `--json '${body}'`,
      );

    expect(await shell.run(ask(`${hosts.model.url}/v1`))).toMatch(/only through the metered route[^]* 403$/);
    expect(await refusalsOf(shell)).toEqual([`model_host ${hosts.model.name}`]);
    expect(await shell.run(ask('$AMELIA_PROXY_URL/openai/v1'))).toMatch(/A reply to no workflow[^]* 200$/);

    const calls = amelia.outside.model.calls.filter(
      ({ request }) => request.messages[0]?.text === 'From curl',
    );
    expect(calls).toMatchObject([{ request: { headers: { authorization: `Bearer ${MODEL_KEY}` } } }]);
    const ledger = await shell.workflow.ledger();
    expect(ledger).toHaveLength(shell.workflow.calls().length + 1);
    expect(ledger).toContainEqual({ ...calls[0].usage, cost_usd: expect.any(String), estimated: false });
  });
});

it('no key is in any file, environment or process that an agent can read', async () => {
  const shell = await AgentShell.open(amelia, allowing(hosts.privateRegistry));
  const used = `git fetch --quiet origin && ${curl(hosts.privateRegistry.url + NPM_TARBALL, '--output /tmp/p.tgz')}`;
  expect(await shell.run(used)).toBe('200');
  const secrets = await amelia.secrets();
  // With a bracket around each character, a pattern does not match the command that holds it.
  const tokens = '[e]yJ[[:alnum:]_-]+[.][e]yJ';
  const pattern = [...secrets.map((secret) => secret.replaceAll(/./g, '[$&]')), tokens].join('|');
  // /usr and /opt are the image's, which was built before the release had any secret.
  const search = `find / -mindepth 1 -maxdepth 1 ! -type l | grep -vxE '/(usr|opt|proc|sys|dev)' |
    xargs grep -rhsaoE '${pattern}' /dev/shm /proc/[0-9]*/{environ,cmdline} | sort -u; echo searched`;

  expect(await shell.run(search)).toBe('searched');
  expect(await shell.run(`cat /proc/[0-9]*/cmdline | grep -aoE '[a-z]+[.]js' | sort -u`)).toBe('runner.js');

  const inSidecar = await exec(await shell.workflow.runningPod(), ['bash', '-c', search], 'sidecar');
  const found = `${await inWorker(search)}\n${inSidecar.output}`.split('\n');
  const encoded = btoa(`${amelia.outside.git.user}:${amelia.outside.git.password}`);
  expect(secrets.filter((secret) => !found.includes(secret))).toEqual([encoded]);
  const record = JSON.stringify([await shell.workflow.record(), await shell.workflow.events()]);
  expect(secrets.filter((secret) => record.includes(secret))).toEqual([]);
});

it('on a cluster that enforces no policy, no agent starts, no key is used, and the doctor says why', async (test) => {
  needsTestCluster(test);
  await setEnforcement(false);
  onTestFinished(() => setEnforcement(true));
  const examined = amelia.cli(['doctor', '--profile', await amelia.profile()]);
  const workflow = await amelia.workflow({ profile: { setup_command: 'true' } });
  const pod = await workflow.runningPod();
  const isServed = `curl --silent http://127.0.0.1:${SIDECAR_PORTS.proxy} || curl --silent http://127.0.0.1:${SIDECAR_PORTS.egress}`;
  // The sidecar opens these two when it is handed its job and keys. 7 is curl's "could not connect".
  expect(await exec(pod, ['sh', '-c', isServed])).toMatchObject({ exitCode: 7 });

  const { failure_reason } = await workflow.reaches('failed');
  expect(failure_reason).toMatch(/does not enforce network policies.*Calico/);
  expect(await workflow.record()).toEqual([{ role: 'architect', entries: [] }]);
  expect(await workflow.eventsOf('setup_completed')).toEqual([]);
  expect(workflow.calls()).toEqual([]);
  await workflow.leavesNoPod();
  expect(await examined).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^failed +isolation .*does not enforce network policies.*\n.*Calico/m),
  });

  await setEnforcement(true);
  expect(await amelia.cli(['resume', workflow.id])).toMatchObject({ status: 0 });
  await workflow.reaches('blocked');
});
