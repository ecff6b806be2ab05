// The real proxy with a worker that answers at once, so that its own work can be told from the database's.
import type { JobHost } from '@amelia/contracts';
// eslint-disable-next-line @nx/enforce-module-boundaries -- The product has no way to run it without a ledger.
import { startProxy } from '@amelia/proxy';

const [upstream, key = ''] = process.argv.slice(2);

const host: Pick<JobHost, 'openCall' | 'settleCall'> = {
  openCall: () => Promise.resolve({ outcome: 'opened', terms: null }),
  settleCall: () => Promise.resolve(),
};
const { url } = await startProxy(
  host as JobHost,
  {
    format: 'openai-chat',
    model: 'scripted/model',
    base_url: `${upstream}/v1`,
    api_key: key,
    api_key_env: 'KEY',
  },
  { placeholderKey: key },
);
console.log(url);
