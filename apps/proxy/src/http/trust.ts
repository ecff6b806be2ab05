import { createSecureContext, type SecureContext } from 'node:tls';

interface NativeContext {
  addCACert(pem: string): void;
}

let widened: SecureContext | undefined;

/** Has this process's tunnels trust these authorities too. `setDefaultCACertificates` would parse all built-in ones again. */
export function trustAlso(certificatesPem: string): void {
  widened = createSecureContext();
  (widened.context as NativeContext).addCACert(certificatesPem);
}

/** Undefined where Node's own authorities are all there are. */
export function trustedContext(): SecureContext | undefined {
  return widened;
}
