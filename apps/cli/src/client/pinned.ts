import type { Agent } from 'node:https';

/** Trusts the server with this very certificate, whoever signed it and whatever names it has, and no other. */
export async function pinnedAgent(pem: string): Promise<Agent> {
  const [{ Agent }, { X509Certificate }] = await Promise.all([import('node:https'), import('node:crypto')]);
  const pinned = new X509Certificate(pem);
  return new Agent({
    ca: pinned.toString(),
    allowPartialTrustChain: true,
    checkServerIdentity: (_, { raw }) =>
      pinned.raw.equals(raw) ? undefined : new Error("its certificate is not the data directory's server's"),
  });
}
