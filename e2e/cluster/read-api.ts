import { readFile } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { get } from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';

/** As control-plane/credentials.ts writes it. */
interface Kubeconfig {
  clusters: [{ cluster: { server: string; 'certificate-authority-data': string } }];
  users: [{ user: { token: string } }];
}

/** A path of the test cluster's API, as JSON. For frequent looks, since each start of kubectl costs over 100 ms. */
export async function readApi(path: string): Promise<unknown> {
  const file = join(process.env.TEST_CLUSTER_DIR ?? '', 'kubeconfig');
  const { clusters, users } = JSON.parse(await readFile(file, 'utf8')) as Kubeconfig;
  const [[{ cluster }], [{ user }]] = [clusters, users];
  const options = {
    ca: atob(cluster['certificate-authority-data']),
    headers: { authorization: `Bearer ${user.token}` },
    // A kept connection would not outlive a test's stop of the API server.
    agent: false,
  };
  const response = await new Promise<IncomingMessage>((resolve, reject) =>
    get(cluster.server + path, options, resolve).on('error', reject),
  );
  const body = await text(response);
  if (response.statusCode !== 200) throw new Error(`${path} answered ${response.statusCode}: ${body}`);
  return JSON.parse(body);
}
