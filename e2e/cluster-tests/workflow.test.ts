import { approve, bash, say, turnOf } from '@amelia/scripted-model';
import { describe, expect, it } from 'vitest';
import { Api } from '../support/api.ts';
import { EventSocket } from '../support/event-socket.ts';
import { eventually } from '../support/eventually.ts';
import { seriesIn, total } from '../support/scrape.ts';
import { plans } from '../support/suite.ts';
import { helm, kubectl, list, logOf, nameOf, secretsIn } from './support/kubernetes.ts';
import { CHART, JOBS_NAMESPACE, jobPods, NAMESPACE, podOf, RELEASE, releasePods } from './support/release.ts';
import { sharedRelease } from './support/suite.ts';

let amelia;
sharedRelease((installed) => (amelia = installed));

const ROLES = ['architect', 'developer', 'reviewer'];

describe('a new release', () => {
  it('passes `helm lint --strict` and `helm test`', async () => {
    expect(await helm('lint', '--strict', CHART)).toContain('0 chart(s) failed');
    expect(await helm('test', RELEASE, `--namespace=${NAMESPACE}`)).toMatch(/Phase: +Succeeded/);
  });

  it('is found healthy by `amelia doctor`, which leaves no pod', async () => {
    const { status, stdout } = await amelia.cli(['doctor', '--json', '--profile', await amelia.profile()]);

    const { findings } = JSON.parse(stdout);
    expect(findings.filter(({ status }) => status !== 'ok')).toEqual([]);
    expect(findings.map(({ check }) => check)).toEqual(
      expect.arrayContaining(['database', 'queue', 'model', 'pods', 'isolation']),
    );
    expect(status).toBe(0);
    await eventually('no job pods', async () => (await jobPods()).length === 0);
  });

  it('refuses whoever lacks the token', async () => {
    const strangers = [{}, { authorization: 'Bearer a-guess' }];
    for (const headers of strangers) {
      expect(await new Api(() => [amelia.urls.api], headers).get('/workflows')).toMatchObject({
        status: 401,
      });
      expect(await fetch(`${amelia.urls.api}/metrics`, { headers })).toMatchObject({ status: 401 });
      await expect(EventSocket.open(amelia.urls.events, '', headers)).rejects.toThrow('401');
    }
    expect(await amelia.cli(['status'], { AMELIA_TOKEN: undefined })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('AMELIA_TOKEN'),
    });
    expect(await amelia.api.get('/workflows')).toMatchObject({ status: 200 });
  });
});

describe('a workflow', () => {
  async function metrics() {
    const workers = await Promise.all(ROLES.map(podOf));
    const urls = [
      amelia.urls.api,
      await amelia.doors.open('service/amelia-gateway', 8442),
      ...(await Promise.all(workers.map((pod) => amelia.doors.open(`pod/${nameOf(pod)}`, 8422)))),
    ];
    const pages = urls.map(async (url) =>
      (await fetch(`${url}/metrics`, { headers: amelia.headers })).text(),
    );
    return seriesIn(...(await Promise.all(pages)));
  }

  it('goes from `amelia start` to a pushed, reviewed branch, each job in a confined pod of its own', async () => {
    const pods = new Map();
    const inPod = (role, replies) => async () => {
      const started = await eventually('`amelia start` to return', () => amelia.workflows[0]);
      pods.set(role, await started.runningPod(role));
      return replies;
    };
    const workflow = await amelia.workflow({
      through: 'cli',
      profile: { test_command: 'test -s host.txt' },
      script: {
        architect: inPod('architect', plans('Name the host')),
        developer: inPod('developer', [bash('hostname > host.txt'), say('Done.')]),
        reviewer: inPod('reviewer', [approve()]),
      },
    });
    await workflow.reaches('blocked');
    await workflow.leavesNoPod();
    expect(await amelia.cli(['approve', workflow.issue])).toMatchObject({ status: 0 });

    expect((await amelia.cli(['logs', workflow.issue, '--follow'])).stdout).toContain(
      `on branch ${workflow.branch}, tested and reviewed`,
    );
    const { hosted } = workflow.project;
    expect(hosted.git('log', '--format=%s', `trunk..${workflow.branch}`)).toBe('Name the host');
    expect(hosted.git('show', `${workflow.branch}:host.txt`)).toBe(nameOf(pods.get('developer')));
    expect(new Set([...pods.values()].map(({ metadata }) => metadata.uid)).size).toBe(3);

    const enforced = 'jsonpath={.metadata.labels.pod-security\\.kubernetes\\.io/enforce}';
    expect(await kubectl('get', 'namespace', JOBS_NAMESPACE, '--output', enforced)).toBe('restricted');
    for (const { spec } of pods.values()) {
      expect(spec).toMatchObject({ automountServiceAccountToken: false, activeDeadlineSeconds: 21_600 });
      expect(spec.volumes.filter(({ emptyDir }) => !emptyDir).map(({ name }) => name)).toEqual(['link']);
      expect(spec.containers[0].volumeMounts.map(({ name }) => name)).not.toContain('link');
      for (const { resources } of [...spec.initContainers, ...spec.containers]) {
        expect(Object.keys(resources.limits)).toEqual(['cpu', 'memory']);
      }
    }
    await workflow.leavesNoPod();
  });

  it("clones and sets up once, and gives the Reviewer's pod nothing that the Developer left outside the diff", async () => {
    const project = amelia.outside.project({ '.gitignore': 'installed\n' });
    const fetches = () =>
      amelia.outside.git.requests.filter(({ path }) => path.startsWith(new URL(project.url).pathname)).length;
    let fetchesAtReview;
    const workflow = await amelia.workflow({
      project,
      profile: {
        setup_command: 'head -c 3000000 /dev/urandom > installed; cksum installed | tee ~/sum > /tmp/sum',
        test_command: 'cksum installed | cmp - ~/sum && cmp ~/sum /tmp/sum',
      },
      script: {
        developer: [bash('echo left | tee -a installed ~/sum new.txt'), say('Done.')],
        reviewer: () => ((fetchesAtReview ??= fetches()), [approve()]),
      },
    });
    await workflow.reaches('blocked');
    const fetchesAtPlan = fetches();
    await workflow.approvePlan();

    expect((await workflow.reaches('completed')).progress).toMatchObject([{ round: 1 }]);
    expect((await workflow.eventsOf('setup_completed')).map(({ data }) => data.from_snapshot)).toEqual([
      false,
      true,
      true,
    ]);
    expect(fetchesAtPlan).toBeGreaterThan(0);
    expect(fetchesAtReview).toBe(fetchesAtPlan);
  });

  it("runs in the profile's image, which needs no git, and with its pod settings", async () => {
    const toleration = { key: 'agents', operator: 'Exists', effect: 'NoSchedule' };
    const profile = {
      image: 'node:24-bookworm-slim',
      resources: { requests: { cpu: '20m' }, limits: { cpu: '1500m', memory: '1Gi' } },
      node_selector: { 'kubernetes.io/os': 'linux' },
      tolerations: [toleration],
      test_command: 'node --version',
    };
    let pod;
    const developer = async () => {
      pod = await workflow.runningPod('developer');
      return [bash('command -v git > git.txt'), say('Done.')];
    };
    const workflow = await amelia.workflow({ profile, script: { developer } });
    await workflow.approvePlan();
    await workflow.reaches('completed');

    expect(workflow.project.hosted.git('show', `${workflow.branch}:git.txt`)).toBe('/amelia/kit/bin/git');
    expect(pod.spec).toMatchObject({
      containers: [{ image: profile.image, resources: profile.resources }],
      nodeSelector: profile.node_selector,
      tolerations: expect.arrayContaining([toleration]),
    });
  });

  it('is counted in /metrics, and named in logs that are JSON and hold no secret', async () => {
    const before = await metrics();
    const refused = `curl --silent ${amelia.outside.hosts.offTheList.url}`;
    const workflow = await amelia.workflow({
      script: { developer: [bash(`${refused} > a.txt`), say('Done.')] },
    });
    await workflow.approvePlan();
    const { token_usage } = await workflow.reaches('completed');
    await workflow.leavesNoPod();

    const after = await metrics();
    const growth = (pattern) => total(after, pattern) - total(before, pattern);
    expect(growth(/^amelia_workflows\{status="completed"/)).toBe(1);
    expect(growth(/^amelia_sandbox_start_seconds_count/)).toBe(3);
    expect(growth(/^amelia_jobs_total/)).toBe((await workflow.jobs()).length);
    expect(growth(/^amelia_job_wait_seconds_count/)).toBe((await workflow.jobs()).length);
    expect(growth(/^amelia_model_calls_total/)).toBe(workflow.calls().length);
    expect(growth(/^amelia_tokens_total.*kind="output"/)).toBe(token_usage.output_tokens);
    expect(growth(/^amelia_cost_usd_total/)).toBeCloseTo(token_usage.cost_usd, 9);
    expect(growth(/^amelia_refused_hosts_total.*elsewhere/)).toBe(1);
    expect(growth(/^amelia_gateway_tunnels_total/)).toBeGreaterThanOrEqual(3);
    expect(after['amelia_queue_depth{role="developer"}']).toBe(0);

    const parts = ['api', 'events', 'gateway', ...ROLES];
    const log = (await Promise.all(parts.map(async (part) => logOf(await podOf(part))))).join('\n');
    const lines = log.split('\n').map((line) => JSON.parse(line));
    for (const { id } of await workflow.jobs()) {
      expect(lines).toContainEqual(expect.objectContaining({ run_id: workflow.id, job_id: id }));
    }
    expect((await amelia.secrets()).filter((secret) => log.includes(secret))).toEqual([]);
  });

  it('goes on in the same pod through an upgrade of every Deployment, and repeats no model call', async () => {
    const secrets = () => Promise.all([NAMESPACE, JOBS_NAMESPACE].map(secretsIn));
    const deployed = async () =>
      (await releasePods('app.kubernetes.io/component notin (postgresql,test)')).map(nameOf);
    const [secretsBefore, podsBefore] = [await secrets(), await deployed()];
    expect(podsBefore).toHaveLength((await list('deployments', NAMESPACE)).length);
    let upgraded = false;
    // Half of the time is the model's, so that the upgrade meets calls in flight as well as commands.
    const developer = ({ step }) =>
      upgraded ? say('Done.') : { ...bash(`echo ${step} >> steps.txt; sleep 0.5`), delayMs: 500 };
    const workflow = await amelia.workflow({ script: { developer } });
    await workflow.approvePlan();
    const pod = await workflow.runningPod('developer');

    await amelia.apply({ logLevel: 'debug', valkey: { resources: { limits: { memory: '300Mi' } } } });
    expect((await deployed()).filter((name) => podsBefore.includes(name))).toEqual([]);
    await workflow.event('sandbox_adopted');
    expect((await workflow.runningPod('developer')).metadata.uid).toBe(pod.metadata.uid);
    upgraded = true;
    await workflow.reaches('completed');

    const steps = workflow.calls('developer').map(({ request }) => turnOf(request).step);
    expect(steps).toEqual([...steps.keys()]);
    const written = workflow.project.hosted.git('show', `${workflow.branch}:steps.txt`);
    expect(written).toBe(steps.slice(0, -1).join('\n'));
    const ledger = await workflow.ledger();
    expect(ledger.map(({ estimated }) => estimated)).toEqual(workflow.calls().map(() => false));
    expect(await secrets()).toEqual(secretsBefore);
  });
});
