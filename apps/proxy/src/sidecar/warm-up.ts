import { request } from 'node:http';
import { createSecureContext } from 'node:tls';
import {
  fromWorkerSchema,
  type FromWorker,
  JOB_ROUTES,
  type JournalAppend,
  modelBasePath,
  type ModelGrant,
  type RunningProxy,
} from '@amelia/contracts';
import { dialSidecar, type LinkEndpoint, type LinkIdentity, RemoteHost } from '@amelia/network';
import { spentBufferSweeper } from '@amelia/network/spent-buffers';
import type { Authority } from '../egress/authority.ts';
import { FORMATS } from '../model/formats/index.ts';
import { startProxy } from '../proxy.ts';

const GRANT: ModelGrant = {
  format: 'openai-chat',
  model: 'none',
  base_url: 'https://localhost',
  api_key: null,
  api_key_env: 'NONE',
};
const MESSAGES: FromWorker[] = [
  {
    type: 'handover',
    handover: {
      fence: 0,
      model: GRANT,
      egress: { hosts: [], credentials: [] },
      gateway_token: '',
      trusted_certificates: null,
    },
  },
  { type: 'answer', id: 0, value: {} },
];
const APPEND: JournalAppend = {
  at: 0,
  entries: [
    { type: 'prompt', system: '', text: '', tools: [{ name: 'none', description: '', parameters: {} }] },
  ],
};
const MODEL_CALL = { model: GRANT.model, stream: true, messages: [{ role: 'user', content: 'None.' }] };

/** Does once what is slow the first time, so that a warm pod's job does not pay for it. Nothing leaves the pod. */
export async function warmUp(
  authority: Authority,
  ownLink: LinkEndpoint,
  identity: LinkIdentity,
): Promise<void> {
  // It is no worker, so it is turned away, but only after the handshake.
  await new Promise((resolve) => dialSidecar(ownLink, identity).on('error', resolve).on('close', resolve));
  spentBufferSweeper();
  createSecureContext();
  await authority.contextFor('localhost');
  for (const message of MESSAGES) fromWorkerSchema.parse(message);

  // A host whose job is over refuses everything, and so no call is forwarded.
  const host = new RemoteHost();
  host.end();
  const proxy = await startProxy(host, GRANT);
  await ask(proxy, JOB_ROUTES.spec);
  await ask(proxy, `${JOB_ROUTES.journal}?from=0`);
  await ask(proxy, JOB_ROUTES.journal, APPEND);
  await ask(proxy, modelBasePath(GRANT.format, 0) + FORMATS[GRANT.format].path(GRANT.model), MODEL_CALL);
  await proxy.close();
}

function ask({ url, placeholderKey }: RunningProxy, path: string, body?: object): Promise<void> {
  const options = { method: body ? 'POST' : 'GET', headers: { authorization: `Bearer ${placeholderKey}` } };
  return new Promise((resolve, reject) => {
    request(url + path, options, (answer) => answer.resume().on('end', resolve))
      .on('error', reject)
      .end(body && JSON.stringify(body));
  });
}
