import { onEachDatabase, short } from '../support/benchmark.ts';
import { webhookBurst } from './burst.ts';

await onEachDatabase('Webhooks', (layout) => webhookBurst(layout, short ? 1 : 5));
