import { DIRECT_KINDS, isLongRun, type RunKind } from '@amelia/contracts';
import { capitalised } from '../ui/format.ts';

export function kindName(kind: RunKind): string {
  if (kind === 'agent') return 'Autonomous run';
  return capitalised(kind.replaceAll('_', ' '));
}

export const CONSULTATION_KINDS = DIRECT_KINDS.filter((kind) => !isLongRun({ kind }));

export const BACK_TO_RUNS = { to: '/runs', label: 'Consultations' };
export const BACK_TO_LONG_RUNS = { to: '/agent-runs', label: 'Runs and chats' };

/** Where only the id is known, `/runs/ID/show` leads here. */
export function pageOfRun({ id, kind }: { id: string; kind: RunKind }): string {
  if (kind === 'workflow') return `/workflows/${id}/show`;
  const list = isLongRun({ kind }) || kind === 'companion' ? BACK_TO_LONG_RUNS : BACK_TO_RUNS;
  return `${list.to}/${id}/show`;
}
