import type { V1Pod, V1Secret } from '@kubernetes/client-node';
import { execa } from 'execa';
import { type ExecResult, execInContainer, isTestCluster } from '../../cluster/controls.ts';
import { readApi } from '../../cluster/read-api.ts';

/** Both resolve with the output, and reject with the error's text. */
export const kubectl = tool('kubectl');
export const helm = tool('helm');

export async function apply(...objects: object[]): Promise<void> {
  const input = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: objects });
  await execa('kubectl', ['apply', '--server-side', '--validate=false', '--filename=-'], { input });
}

export async function list<T>(kind: string, namespace: string, selector = ''): Promise<T[]> {
  if (kind === 'pods' && isTestCluster()) {
    const path = `/api/v1/namespaces/${namespace}/pods?labelSelector=${encodeURIComponent(selector)}`;
    return ((await readApi(path)) as { items: T[] }).items;
  }
  const text = await kubectl('get', kind, `--namespace=${namespace}`, `--selector=${selector}`, '-o=json');
  return (JSON.parse(text) as { items: T[] }).items;
}

/** Every Secret's values, decoded, by the Secret's name. */
export async function secretsIn(namespace: string): Promise<Record<string, Record<string, string>>> {
  const secrets = (await list<V1Secret>('secrets', namespace)).filter(
    ({ type }) => !type?.startsWith('helm'),
  );
  const decoded = (data = {}): Record<string, string> =>
    Object.fromEntries(Object.entries<string>(data).map(([key, value]) => [key, atob(value)]));
  return Object.fromEntries(secrets.map((secret) => [nameOf(secret), decoded(secret.data)]));
}

export function nameOf({ metadata }: Pick<V1Pod, 'metadata'>): string {
  return metadata?.name ?? '';
}

/** A container, by default the pod's first, as the test cluster's controls take it. */
export function containerOf(
  pod: V1Pod,
  container = pod.spec?.containers[0]?.name ?? '',
): [namespace: string, pod: string, container: string] {
  return [pod.metadata?.namespace ?? '', nameOf(pod), container];
}

export async function exec(pod: V1Pod, command: string[], container?: string): Promise<ExecResult> {
  const [namespace, name, chosen] = containerOf(pod, container);
  if (isTestCluster()) return execInContainer(namespace, name, chosen, command);
  const args = ['exec', `--namespace=${namespace}`, name, `--container=${chosen}`, '--', ...command];
  const { exitCode = 1, all } = await execa('kubectl', args, { all: true, reject: false });
  return { exitCode, output: all };
}

export function logOf(pod: V1Pod, container?: string): Promise<string> {
  const [namespace, name, chosen] = containerOf(pod, container);
  return kubectl('logs', `--namespace=${namespace}`, name, `--container=${chosen}`);
}

function tool(program: string): (...args: string[]) => Promise<string> {
  return async (...args) => (await execa(program, args)).stdout;
}
