import { bash } from '@amelia/scripted-model';
import { describe, expect, it, onTestFinished } from 'vitest';
import { eventually } from '../support/eventually.ts';
import { AgentShell } from './support/agent-shell.ts';
import type { ClusterInstallation } from './support/cluster-installation.ts';
import { apply, kubectl } from './support/kubernetes.ts';
import { JOBS_NAMESPACE, jobPods, query } from './support/release.ts';
import { sharedRelease } from './support/suite.ts';

const START_SECONDS = 20;

let amelia: ClusterInstallation;
sharedRelease((installed) => (amelia = installed), { jobs: { startTimeoutSeconds: START_SECONDS } });

async function failureOf(workflow) {
  const { failure_reason } = await workflow.reaches('failed');
  await workflow.leavesNoPod();
  return failure_reason;
}

describe('a pod that cannot start', () => {
  it("fails its job in time with Kubernetes' reason, and no model is called", async () => {
    const cases = [
      [
        { image: 'registry.invalid/none:1' },
        /within 20 s \((ErrImagePull|ImagePullBackOff).*Check the profile's image/,
      ],
      [{ node_selector: { disk: 'none' } }, /within 20 s \(Unschedulable: .*didn't match Pod's node/],
      [{ runtime_class_name: 'none' }, /within 20 s \(Forbidden: .*RuntimeClass "none" not found/],
      [
        { resources: { limits: { 'example.com/gpu': '500m' } } },
        /cannot start \(Invalid: .*must be an integer/,
      ],
    ] as const;
    const workflows = await Promise.all(cases.map(([profile]) => amelia.workflow({ profile })));

    const reasons = await Promise.all(workflows.map(failureOf));

    expect(reasons).toEqual(cases.map(([, reason]) => expect.stringMatching(reason)));
    expect(workflows.flatMap((workflow) => workflow.calls())).toEqual([]);
  });

  it('waits for room in the quota, fails without it, and can be resumed', async () => {
    const metadata = { name: 'no-room', namespace: JOBS_NAMESPACE };
    const lift = () =>
      kubectl('delete', 'quota', 'no-room', `--namespace=${JOBS_NAMESPACE}`, '--ignore-not-found');
    await apply({ apiVersion: 'v1', kind: 'ResourceQuota', metadata, spec: { hard: { pods: '0' } } });
    onTestFinished(async () => void (await lift()));
    // A quota refuses nothing until its controller has given it a status.
    const counted = ['--for=jsonpath={.status.used.pods}', '--timeout=180s'];
    await kubectl('wait', 'quota/no-room', `--namespace=${JOBS_NAMESPACE}`, ...counted);
    const workflow = await amelia.workflow();
    expect(await failureOf(workflow)).toMatch(/QuotaExceeded: .*exceeded quota: no-room/);

    const waits = (await workflow.eventsOf('sandbox_waiting')).length;
    await amelia.api.post(`/workflows/${workflow.id}/resume`);
    await eventually('another wait', async () => (await workflow.eventsOf('sandbox_waiting')).length > waits);
    await lift();

    await workflow.reaches('blocked');
  });

  it('is explained by the doctor, which leaves no pod', async () => {
    const profile = await amelia.profile({ resources: { limits: { 'example.com/gpu': '500m' } } });

    const { status, stdout } = await amelia.cli(['doctor', '--profile', profile, '--json']);

    expect(status).toBe(1);
    expect(JSON.parse(stdout).findings).toContainEqual({
      check: 'pods',
      status: 'failed',
      message: expect.stringContaining('must be an integer'),
      remedy: expect.stringContaining("the profile's"),
    });
    expect(await jobPods('amelia/role=doctor')).toEqual([]);
  });
});

describe('a runner that misbehaves', () => {
  const post = (path, body) =>
    `curl -s -o /dev/null -w '%{http_code} ' -H "authorization: Bearer $AMELIA_PROXY_KEY" --data-binary ${body} "$AMELIA_PROXY_URL${path}";`;
  const journalLength = async ({ id }) =>
    (await query(`SELECT position FROM journal JOIN jobs ON jobs.id = job_id WHERE run_id = '${id}'`)).length;

  it("has its garbage refused, and cannot name another job's journal", async () => {
    const [rogue, victim] = await Promise.all([AgentShell.open(amelia), AgentShell.open(amelia)]);
    const job = (await victim.workflow.runningPod()).metadata.labels['amelia/job'];
    const before = await journalLength(victim.workflow);
    const forged = JSON.stringify({
      job_id: job,
      at: before + 50,
      entries: [{ type: 'takeover', call_id: null }],
    });

    const answers = await rogue.run(
      [
        'head -c 100000 /dev/urandom > /tmp/noise; head -c 40000000 /dev/zero > /tmp/big;',
        post('/job/journal', '@/tmp/noise'),
        post('/job/journal', '@/tmp/big'),
        post('/job/result', `'{"outcome":"approved"}'`),
        post(`/job/journal?job_id=${job}`, `'${forged}'`),
        post(`/jobs/${job}/journal`, `'${forged}'`),
      ].join(' '),
    );

    expect(answers).toContain('400 413 400 400 404');
    expect(await journalLength(victim.workflow)).toBe(before);
    expect(await victim.run('echo unharmed')).toContain('unharmed');
  });

  it('fails its own job by flooding, while another on the same worker finishes', async () => {
    const flood = `node -e '
      const entries = Array(1000).fill({ type: "takeover", call_id: null });
      const ask = (path, body) => fetch(process.env.AMELIA_PROXY_URL + path, {
        method: body ? "POST" : "GET", body: JSON.stringify(body), headers: { "x-api-key": process.env.AMELIA_PROXY_KEY } });
      for (let at = (await (await ask("/job/journal")).json()).length; ; at += 1000) {
        await Promise.all([ask("/job/journal", { at, entries }), ...Array.from({ length: 50 }, () => ask("/job/live", { text: "x".repeat(60000) }))]);
      }'`;
    const [rogue, neighbour] = await Promise.all([
      amelia.workflow({ script: { architect: [bash(flood)] }, profile: { max_steps: 100 } }),
      amelia.workflow(),
    ]);

    expect(await failureOf(rogue)).toContain('The sandbox sent more than 11000 records');
    expect(await journalLength(rogue)).toBeLessThanOrEqual(11_000);
    await neighbour.reaches('blocked');
    expect(await neighbour.eventsOf('sandbox_lost')).toEqual([]);
  });
});

it('leaves no dead process for a command to wait on', async () => {
  const shell = await AgentShell.open(amelia);

  const said = await shell.run(
    `pid=$(sh -c 'sleep 0.1 >/dev/null 2>&1 & echo $!'); timeout 10 sh -c "while kill -0 $pid 2>/dev/null; do sleep 0.1; done" && echo reaped`,
  );

  expect(said).toContain('reaped');
});
