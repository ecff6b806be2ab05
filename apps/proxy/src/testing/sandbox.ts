import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import type { RequestListener } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { EgressGrant, EgressRefusal } from '@amelia/contracts';
import { egressEnvironment } from '@amelia/network';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { createAuthority } from '../egress/authority.ts';
import { startEgress } from '../egress/egress.ts';
import { LOOPBACK, startHost, startTestGateway, type TestGateway, type TestHost } from './network.ts';

export interface TestSandbox {
  host: TestHost;
  gateway: TestGateway;
  /** The allowed host's address. Any other name leads to the same server. */
  origin: string;
  grant: EgressGrant;
  refusals: EgressRefusal[];
  directory: string;
  /** Runs a shell command as an agent would, with nothing set but the closed network's variables. */
  run: (command: string) => Promise<{ output: string; failed: boolean }>;
}

/** An egress proxy, a gateway and one host behind them, all real. */
export async function startSandbox(
  answer: RequestListener,
  options: Parameters<typeof startHost>[1] = {},
): Promise<TestSandbox> {
  const host = await startHost(answer, options);
  const grant: EgressGrant = { hosts: [`*.listed.test:${host.port}`], credentials: [] };
  const gateway = await startTestGateway(grant.hosts);
  const refusals: EgressRefusal[] = [];
  const authority = await createAuthority();
  const egress = await startEgress({
    port: 0,
    authority,
    grant: () => grant,
    modelHosts: [`model.listed.test:${host.port}`],
    dial: gateway.dial,
    onRefusal: (refusal) => refusals.push(refusal),
  });
  const directory = await mkdtemp(join(tmpdir(), 'amelia-egress-'));
  onTestFinished(async () => {
    await egress.close();
    await rm(directory, { recursive: true });
  });
  const caFile = join(directory, 'ca.pem');
  await writeFile(caFile, authority.certificatePem);
  const env = {
    PATH: process.env.PATH,
    HOME: directory,
    CI: 'true',
    ...egressEnvironment(`http://${LOOPBACK}:${egress.port}`, caFile),
  };
  const shell = execa({
    shell: true,
    cwd: directory,
    env,
    extendEnv: false,
    all: true,
    reject: false,
    stdin: 'ignore',
  });

  return {
    ...{ host, gateway, grant, refusals, directory },
    origin: `${options.secure === false ? 'http' : 'https'}://www.listed.test:${host.port}`,
    run: (command) => shell(command).then(({ all, failed }) => ({ output: all, failed })),
  };
}
