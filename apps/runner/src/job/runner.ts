import type { Shell } from '@amelia/agent';
import type { JobClient } from '../proxy/job-client.ts';
import type { ProxyAddress } from '../settings.ts';

/** What this process has before it knows its job. */
export interface Runner {
  readonly proxy: ProxyAddress;
  readonly client: JobClient;
  readonly shell: Shell;
  readonly checkoutRoot: string;
  readonly patience: { idleSeconds: number; retries: number };
  readonly onText: (text: string, agent?: string) => void;
}
