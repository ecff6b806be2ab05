import { setTimeout as sleep } from 'node:timers/promises';
import { bash, say, turnOf } from '@amelia/scripted-model';
import { describe, expect, it } from 'vitest';
import { evict, killContainer, oomKill, startApiServer, stopApiServer } from '../cluster/controls.ts';
import { eventually } from '../support/eventually.ts';
import type { ClusterInstallation } from './support/cluster-installation.ts';
import { containerOf, exec, kubectl, nameOf } from './support/kubernetes.ts';
import { JOBS_NAMESPACE, NAMESPACE, podOf } from './support/release.ts';
import { needsTestCluster, sharedRelease } from './support/suite.ts';

let amelia: ClusterInstallation;
sharedRelease((installed) => (amelia = installed));

const STEPS = [
  bash('echo one >> log.txt'),
  bash('echo two >> log.txt; touch /tmp/began; until [ -e /tmp/go ]; do sleep 0.1; done'),
  bash('echo three >> log.txt'),
  say('Done.'),
];

/** A workflow whose Developer is in the middle of its second command, and stays there until it is let go. */
async function midCommand() {
  const workflow = await amelia.workflow({ script: { developer: STEPS } });
  await workflow.approvePlan();
  return { workflow, pod: await heldPod(workflow) };
}

async function heldPod(workflow, other?) {
  const pod = await eventually('a pod of the Developer', async () =>
    (await workflow.pods('developer')).find(
      (one) => one.status.phase === 'Running' && (!other || nameOf(one) !== nameOf(other)),
    ),
  );
  await exec(pod, ['sh', '-c', 'until [ -e /tmp/began ]; do sleep 0.1; done']);
  return pod;
}

const letGo = (pod) => exec(pod, ['touch', '/tmp/go']);
const remove = (pod) =>
  kubectl('delete', 'pod', `--namespace=${pod.metadata.namespace}`, nameOf(pod), '--wait=false');
const stepsAsked = (workflow) => workflow.calls('developer').map(({ request }) => turnOf(request).step);

async function expectEachEffectOnce(workflow) {
  await workflow.reaches('completed');
  expect(workflow.project.hosted.git('show', `${workflow.branch}:log.txt`)).toBe('one\ntwo\nthree');
  expect(await workflow.ledger()).toHaveLength(workflow.calls().length);
  await workflow.leavesNoPod();
}

describe('a pod outlives its worker (promise 3)', () => {
  it('goes on with its command when the worker is killed, and repeats no model call', async (test) => {
    needsTestCluster(test);
    const { workflow, pod } = await midCommand();

    await killContainer(...containerOf(await podOf('developer')));
    await letGo(pod);

    await expectEachEffectOnce(workflow);
    expect(stepsAsked(workflow)).toEqual([0, 1, 2, 3]);
    expect(await workflow.eventsOf('sandbox_adopted')).toMatchObject([
      { message: expect.stringContaining(nameOf(pod)) },
    ]);
    expect(await workflow.eventsOf('job_recovered')).toEqual([]);
  });

  it('keeps a reply that arrives while no worker is there, and settles it exactly', async () => {
    const reply = Promise.withResolvers<void>();
    const developer = async ({ step }) => {
      if (step === 1) await reply.promise;
      return ['one', 'two', 'three'].map((word) => bash(`echo ${word} >> log.txt`)).concat(say('Done.'));
    };
    const workflow = await amelia.workflow({ script: { developer } });
    await workflow.approvePlan();
    await eventually('the second call', () => workflow.calls('developer').length === 2);

    await withoutDevelopers(async () => {
      reply.resolve();
      await eventually('the reply', () => workflow.calls('developer')[1].repliedAt);
    });

    await expectEachEffectOnce(workflow);
    expect(stepsAsked(workflow)).toEqual([0, 1, 2, 3]);
    expect((await workflow.ledger()).filter(({ estimated }) => estimated)).toEqual([]);
  });

  it('is collected when its workflow is cancelled while no worker has it', async () => {
    const { workflow } = await midCommand();

    await withoutDevelopers(async () => {
      expect(await workflow.pods()).toHaveLength(1);
      await amelia.api.post(`/workflows/${workflow.id}/cancel`);
      await workflow.leavesNoPod();
    });

    expect(stepsAsked(workflow)).toEqual([0, 1]);
  });
});

describe('steering', () => {
  const timesTold = (workflow) =>
    workflow
      .calls('developer')
      .map(({ request }) => JSON.stringify(request.messages).split('Use tabs').length - 1);

  it('gives a pod, once, a message that was sent while no worker had it', async () => {
    const { workflow, pod } = await midCommand();

    await withoutDevelopers(async () => {
      expect((await workflow.act('steer', { message: 'Use tabs' })).status).toBe(200);
      await letGo(pod);
    });

    await expectEachEffectOnce(workflow);
    expect(timesTold(workflow)).toEqual([0, 0, 1, 1]);
    expect(await workflow.eventsOf('message_delivered')).toHaveLength(1);
  });

  it('holds no pod while paused, and goes on in a new one', async () => {
    const { workflow, pod } = await midCommand();

    await workflow.act('pause');
    await letGo(pod);
    await workflow.reaches('paused');
    await workflow.leavesNoPod();
    await workflow.act('steer', { message: 'Use tabs' });
    await workflow.act('continue');

    await expectEachEffectOnce(workflow);
    expect(timesTold(workflow)).toEqual([0, 0, 1, 1]);
  });
});

async function withoutDevelopers(meanwhile) {
  const scale = (replicas) =>
    kubectl(
      'scale',
      'deployment/amelia-worker-developer',
      `--namespace=${NAMESPACE}`,
      `--replicas=${replicas}`,
    );
  const worker = await podOf('developer');
  await scale(0);
  try {
    await kubectl(
      'wait',
      '--for=delete',
      `--namespace=${NAMESPACE}`,
      `pod/${nameOf(worker)}`,
      '--timeout=90s',
    );
    await meanwhile();
  } finally {
    await scale(1);
  }
}

describe('a lost pod is replaced from its checkpoint (promise 4)', () => {
  it.for([
    ['it is deleted', remove, /was deleted/],
    ['it is evicted', (pod) => evict(JOBS_NAMESPACE, nameOf(pod)), /Evicted/],
    ['its runner runs out of memory', (pod) => oomKill(...containerOf(pod)), /OOMKilled/],
    ['its sidecar dies', (pod) => killContainer(...containerOf(pod, 'sidecar')), /The sidecar exited/],
  ] as const)('when %s', async ([, lose, reason], test) => {
    if (lose !== remove) needsTestCluster(test);
    const { workflow, pod } = await midCommand();

    await lose(pod);
    await letGo(await heldPod(workflow, pod));

    await expectEachEffectOnce(workflow);
    expect(stepsAsked(workflow)).toEqual([0, 1, 2, 3]);
    expect(await workflow.eventsOf('sandbox_lost')).toMatchObject([
      { message: expect.stringMatching(reason) },
    ]);
  });

  it('repeats only the model call that was in flight', async () => {
    let asked = 0;
    const developer = () => [
      bash('echo one >> log.txt'),
      { ...bash('printf "two\\nthree\\n" >> log.txt'), ...(++asked === 2 && { fault: { kind: 'silence' } }) },
      say('Done.'),
    ];
    const workflow = await amelia.workflow({ script: { developer } });
    await workflow.approvePlan();
    await eventually('the second call', () => asked === 2);

    await remove(await workflow.runningPod('developer'));

    await expectEachEffectOnce(workflow);
    expect(stepsAsked(workflow)).toEqual([0, 1, 1, 2]);
  });
});

it('aborts the model call and deletes the pod on a cancel (promise 11)', async () => {
  const workflow = await amelia.workflow({
    script: { architect: [{ text: 'Hm', fault: { kind: 'silence' } }] },
  });
  await eventually('the call', () => workflow.calls()[0]?.status);

  await amelia.api.post(`/workflows/${workflow.id}/cancel`);

  await workflow.leavesNoPod();
  // The hang-up comes by way of the gateway, which may be slower than the pod's end.
  await eventually('the hang-up', () => workflow.calls()[0].aborted);
  expect(workflow.calls()).toMatchObject([{ aborted: true }]);
  expect(await workflow.ledger()).toHaveLength(1);
});

it('goes on through a minute without the API server', async (test) => {
  needsTestCluster(test);
  const { workflow, pod } = await midCommand();

  await stopApiServer();
  try {
    const minute = sleep(60_000);
    await letGo(pod);
    await workflow.event('sandbox_waiting', /ApiServerUnavailable/);
    expect(stepsAsked(workflow)).toEqual([0, 1, 2, 3]);
    await minute;
  } finally {
    await startApiServer();
  }

  await expectEachEffectOnce(workflow);
  expect(await workflow.eventsOf('sandbox_lost')).toEqual([]);
});
