import type { LookupAddress } from 'node:dns';
import { connect, type Socket } from 'node:net';
import type { JobClaims } from '@amelia/contracts';
import { type Endpoint, isListed, PrivateHosts, RefusedError, socketReady } from '@amelia/network';
import { Lookups, type Resolve } from './lookups.ts';

const CONNECT_TIMEOUT_MS = 15_000;

/** Decides where a job may connect, and connects it. */
export class Destinations {
  private readonly privateHosts: PrivateHosts;
  private readonly lookups: Lookups;

  constructor(privateHosts: readonly string[], resolve: Resolve) {
    this.privateHosts = new PrivateHosts(privateHosts);
    this.lookups = new Lookups(resolve);
  }

  async open(job: JobClaims, endpoint: Endpoint): Promise<Socket> {
    // Before any lookup, since the name itself could carry data out.
    if (!isListed(job.hosts, endpoint)) throw new RefusedError('not_allowed', endpoint);
    const addresses = await this.lookups.addressesOf(endpoint.host, job.job_id);
    if (!addresses.every(({ address }) => this.privateHosts.admits(endpoint, address))) {
      throw new RefusedError('private_address', endpoint);
    }
    return connectTo(endpoint, addresses);
  }
}

/** Tries the addresses that were judged. A second lookup could give others. */
function connectTo(endpoint: Endpoint, addresses: LookupAddress[]): Promise<Socket> {
  const socket = connect({
    ...endpoint,
    lookup: (_host, _options, found) => setImmediate(found, null, addresses),
    autoSelectFamily: true,
    autoSelectFamilyAttemptTimeout: 1_000,
    noDelay: true,
    keepAlive: true,
    keepAliveInitialDelay: 30_000,
  });
  return socketReady(socket, 'connect', CONNECT_TIMEOUT_MS);
}
