import { homedir } from 'node:os';
import { join } from 'node:path';
import { type CliAgentOptions, openCliAgent, type SelfDrivenAgent } from '@amelia/agent';
import { type CliSpec, type JobSpec, MODEL_BASE_PATHS } from '@amelia/contracts';
import type { Runner } from './runner.ts';

export function cliAgentFor(
  cli: CliSpec,
  { model, command_timeout_seconds }: JobSpec,
  { proxy, client, shell, checkoutRoot, patience, onText }: Runner,
  work: Pick<CliAgentOptions, 'role' | 'journal' | 'budget' | 'checkout'>,
): Promise<SelfDrivenAgent> {
  return openCliAgent({
    ...work,
    cli,
    model,
    shell,
    baseUrl: proxy.url + MODEL_BASE_PATHS[model.format],
    key: proxy.key,
    retries: patience.retries,
    // A program prints nothing while a command runs, or while its model thinks.
    silenceSeconds: command_timeout_seconds + patience.idleSeconds,
    folder: join(checkoutRoot, '..', cli.program),
    home: homedir(),
    onText,
    onRetry: (retry) => void client.retrying(retry),
    onSubscriptionUse: (use) => client.usedSubscription(use),
  });
}
