import { X509Certificate } from 'node:crypto';
import { readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { findIn } from './contents.ts';
import type { Place, RootName } from './manifest.ts';
import type { RootChanges } from './root-watch.ts';

/** They may name the sandbox, and are right for any other all the same. */
const CACHES =
  /^(\.npm|node-compile-cache|(\.cache|Library\/Caches)\/(pip|uv|go-build|node-gyp|pnpm|yarn)|\.local\/share\/pnpm\/store)\//i;

/** These may be encrypted, so their names must tell. */
const TRUST_STORES = /(^|\/)(cacerts|[^/]*truststore[^/]*\.(jks|p12))$/i;

/** The files and links that name this sandbox, and would have to be rewritten for another. Throws where that cannot do. */
export function boundEntries(
  { roots, sandbox_id }: Place,
  root: RootName,
  { entries }: RootChanges,
): string[] {
  const id = sandbox_id ? [Buffer.from(sandbox_id)] : [];
  const authority = authorityMarks();
  const bound: string[] = [];
  for (const [path, stats] of entries) {
    if (stats.isDirectory() || (root !== 'work' && CACHES.test(path))) continue;
    const file = join(roots[root], path);
    const found = stats.isFile()
      ? findIn(file, [...id, ...authority])
      : id.filter((needle) => readlinkSync(file, 'buffer').includes(needle));
    if (
      authority.length > 0 &&
      (TRUST_STORES.test(path) || found.some((needle) => authority.includes(needle)))
    )
      throw new Error(`${path} may hold a certificate that is good for one sandbox only`);
    const isNamedForSandbox = sandbox_id !== null && path.includes(sandbox_id);
    if (found.length === 0 && !isNamedForSandbox) continue;
    // Poetry, Pipenv and Bazel find such files by a hash of the checkout's path, which no rewriting can mend.
    if (root !== 'work' || isNamedForSandbox) throw new Error(`${path} ties it to this sandbox's path`);
    bound.push(path);
  }
  return bound;
}

/** Pieces of the certificate, as PEM and as DER, with which a closed network ends TLS for this job. */
function authorityMarks(): Buffer[] {
  const { HTTPS_PROXY, SSL_CERT_FILE } = process.env;
  if (!HTTPS_PROXY || !SSL_CERT_FILE) return [];
  const certificate = new X509Certificate(readFileSync(SSL_CERT_FILE));
  const lastWholeLine = certificate.toString().trim().split('\n').at(-3) ?? '';
  return [Buffer.from(lastWholeLine), certificate.raw.subarray(-32)];
}
