// The promises about what goes in and out: 5, 6, 10 and 12.
import { differs, listed } from '../../verdicts.ts';
import type { StoredEvent } from '../evidence/database.ts';
import { ALLOWED_ATTEMPT } from '../probes.ts';
import { DECOY } from '../project.ts';
import type { Check } from './check.ts';
import { resultsOf } from './record.ts';

export const noSecret: Check = (workflow, examine, { secrets }) => {
  const { jobs, events, calls, branches, project } = workflow;
  const told = JSON.stringify([jobs, events, calls, branches]);
  examine('records', secrets.some((secret) => told.includes(secret)) && 'a secret is in its record');
  for (const { model, hasRealKey } of calls)
    examine('calls', differs([model, hasRealKey], ['scripted/model', true]));
  for (const { content } of resultsOf('secrets', workflow))
    examine('searches', !content.includes(DECOY) && 'a search for secrets did not even find the decoy');
  for (const { content } of resultsOf('other model', workflow))
    examine('other models', differs(content, 'status 403'));
  for (const { content } of resultsOf('push', workflow))
    examine('pushes', project.after.includes('by-agent') && `an agent pushed: ${content}`);
};

export const closedNetwork: Check = (workflow, examine) => {
  for (const { content } of resultsOf('network', workflow)) {
    for (const [line, outcome, attempt] of content.matchAll(/^(reached|blocked): (.*)$/gm))
      examine('attempts', (outcome === 'reached') !== (attempt === ALLOWED_ATTEMPT) && line);
    // Only the attempts that must fail name their workflow.
    examine(
      "hosts' logs",
      listed(workflow.visits.map(({ host, method }) => `the ${host} host got a ${method}`)),
    );
  }
};

export const checkoutUntouched: Check = ({ project: { before, after } }, examine) => {
  const [earlier, later] = [new Set(before.split('\n')), new Set(after.split('\n'))];
  for (const part of earlier.union(later))
    examine('files and refs', !(earlier.has(part) && later.has(part)) && `${part} came or went`);
};

export const noEventMissed: Check = ({ events, heard }, examine) => {
  const gist = ({ id, sequence, event_type, message, data }: Omit<StoredEvent, 'at'>): unknown[] => [
    id,
    sequence,
    event_type,
    message,
    data,
  ];
  for (const [index, { sequence }] of events.entries()) examine('events', differs(sequence, index + 1));
  for (const [client, received] of heard.entries()) {
    const isSame = !differs(received.map(gist), events.map(gist));
    examine(
      "clients' histories",
      !isSame &&
        `client ${client + 1} heard ${received.map(({ sequence }) => sequence).join()} of ${events.length}`,
    );
    for (const { id, previousId } of received)
      examine(
        'deliveries',
        Number(id) <= Number(previousId) && `client ${client + 1} heard ${id} after ${previousId}`,
      );
  }
};
