// What the node's own tests are written with.
import type { V1Container, V1Pod, V1PodSpec } from '@kubernetes/client-node';
import { execa } from 'execa';
import { randomUUID } from 'node:crypto';
import { execInContainer } from './controls.ts';
import { readApi } from './read-api.ts';
import { pause } from './waiting.ts';

const WAIT_MS = 60_000;

/** Until SIGTERM, which a shell that is process 1 hears only through a trap. */
export const IDLE = 'trap "exit 0" TERM; sleep 1000 & wait';

export function shell(script: string, more: Partial<V1Container> = {}): V1Container {
  return { name: 'main', image: 'node:24-bookworm', command: ['bash', '-c', script], ...more };
}

/** Answers with its pod's name on ports 8080 and 8081. */
export function webServer(more: Partial<V1Container> = {}): V1Container {
  const script = `for (const port of [8080, 8081]) http.createServer((_, reply) => reply.end(os.hostname())).listen(port);
    process.on('SIGTERM', () => process.exit());`;
  return shell('', {
    command: ['node', '-e', script],
    ports: [{ name: 'web', containerPort: 8080 }],
    readinessProbe: { httpGet: { port: 'web' } },
    ...more,
  });
}

export function isReady({ status }: V1Pod): boolean {
  return status?.conditions?.find(({ type }) => type === 'Ready')?.status === 'True';
}

export function hasEnded({ status }: V1Pod): boolean {
  return status?.phase === 'Succeeded' || status?.phase === 'Failed';
}

export class Namespace implements AsyncDisposable {
  readonly name = `node-test-${randomUUID().slice(0, 8)}`;

  static async create(): Promise<Namespace> {
    const namespace = new Namespace();
    await namespace.kubectl('create', 'namespace', namespace.name);
    await namespace.kubectl('wait', '--for=create', 'serviceaccount/default');
    return namespace;
  }

  async kubectl(...args: string[]): Promise<string> {
    return (await execa('kubectl', ['--namespace', this.name, ...args])).stdout;
  }

  async add(kind: string, name: string, fields: object, labels: Record<string, string> = {}): Promise<void> {
    const apiVersion = kind === 'NetworkPolicy' ? 'networking.k8s.io/v1' : 'v1';
    const input = JSON.stringify({ apiVersion, kind, metadata: { name, labels }, ...fields });
    await execa('kubectl', ['--namespace', this.name, 'create', '--validate=false', '--filename=-'], {
      input,
    });
  }

  /** The pod has the label `app: NAME`. */
  async addPod(name: string, spec: V1PodSpec, until?: (pod: V1Pod) => unknown): Promise<V1Pod> {
    await this.add('Pod', name, { spec: { restartPolicy: 'Never', ...spec } }, { app: name });
    return this.pod(name, until);
  }

  async pod(name: string, until: (pod: V1Pod) => unknown = () => true): Promise<V1Pod> {
    const deadline = Date.now() + WAIT_MS;
    for (;;) {
      const pod = (await readApi(`/api/v1/namespaces/${this.name}/pods/${name}`)) as V1Pod;
      if (until(pod)) return pod;
      if (Date.now() > deadline) throw new Error(`${name} did not get there: ${JSON.stringify(pod.status)}`);
      await pause(200);
    }
  }

  /** Runs a pod to its end, and returns its output. */
  async output(name: string, spec: V1PodSpec): Promise<string> {
    await this.addPod(name, spec, hasEnded);
    return this.kubectl('logs', name, '--container=main');
  }

  async exec(pod: string, script: string): Promise<string> {
    return (await execInContainer(this.name, pod, 'main', ['bash', '-c', script])).output.trim();
  }

  /** The answer's body, `dropped` if nothing came back at all, or `refused`. */
  fetchFrom(pod: string, url: string): Promise<string> {
    const verdict = 'case $? in 0) ;; 28) echo dropped ;; 7) echo refused ;; *) echo failed ;; esac';
    return this.exec(pod, `curl --silent --connect-timeout 1 ${url}; ${verdict}`);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.kubectl('delete', 'namespace', this.name, '--wait=false');
  }
}
