import { createSecureContext, getCACertificates } from 'node:tls';
import type { Authority } from '../egress/authority.ts';

/** Does once what is slow the first time, so that a warm pod's job does not pay for it. */
export async function warmUp(authority: Authority): Promise<void> {
  getCACertificates();
  createSecureContext();
  await authority.contextFor('localhost');
}
