import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { parseOrRefuse, SIDECAR_PORTS, sidecarEnvironmentSchema, WARM_POD_VARIABLE } from '@amelia/contracts';
import { checkIsolation, listenForWorkers, readLinkIdentity, recheckIsolation } from '@amelia/network';
import { type Authority, createAuthority } from '../egress/authority.ts';
import { Sidecar } from './sidecar.ts';
import { openWaitingRoom } from './waiting-room.ts';
import { warmUp } from './warm-up.ts';

const settings = parseOrRefuse(sidecarEnvironmentSchema, process.env);

async function main(): Promise<void> {
  const gateway = { address: settings.AMELIA_GATEWAY_ADDRESS };
  const firstCheck = checkIsolation(gateway);
  const authority = publishedAuthority();
  const waitingRoom = process.env[WARM_POD_VARIABLE] ? openWaitingRoom() : null;
  const sidecar = new Sidecar({
    settings,
    authority,
    // A warm pod's job may come an hour later, when a policy is gone or the gateway is back.
    isolation: async () => (waitingRoom ? recheckIsolation(await firstCheck, gateway) : firstCheck),
    onProxyOpen: () => waitingRoom?.close(),
  });
  process.on('SIGTERM', () => sidecar.end());
  const link = { port: SIDECAR_PORTS.link, podUid: settings.AMELIA_POD_UID };
  const identity = await readLinkIdentity(settings.AMELIA_LINK_DIR);
  await listenForWorkers(link, identity, (socket) => void sidecar.receive(socket));
  // Without it the job is slower to start, and no worse. One may have come by now.
  if (waitingRoom)
    await warmUp(await authority, { ...link, address: '127.0.0.1' }, identity).catch(console.error);
  await sidecar.ended;
  process.exit(0);
}

async function publishedAuthority(): Promise<Authority> {
  const authority = await createAuthority();
  await writeFile(settings.AMELIA_CA_FILE, authority.certificatePem);
  return authority;
}

if (existsSync(settings.AMELIA_CA_FILE)) {
  // The runner trusts the authority of a process that is gone. The worker sees the restart, and replaces the pod.
  console.error('The sidecar was restarted, and cannot go on with its job.');
  process.exit(1);
}
// No top-level await: the authority's chunk imports this one, and would wait for it for ever.
void main();
