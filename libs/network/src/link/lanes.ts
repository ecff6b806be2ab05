import type { HostCall } from '@amelia/contracts';

export type Lane = 'record' | 'ledger' | 'notices';

/**
 * A sidecar has one call under way in each lane, which bounds what a pod can make its worker hold.
 * There are three so that a large checkpoint delays no model call.
 */
export const LANES: Record<HostCall['method'], Lane> = {
  spec: 'record',
  journal: 'record',
  pack: 'record',
  read_record: 'record',
  append: 'record',
  checkpoint: 'record',
  keep_artifact: 'record',
  keep_prepared: 'record',
  finish: 'record',
  open_call: 'ledger',
  settle_call: 'ledger',
  vertex_token: 'ledger',
  search_knowledge: 'ledger',
  live: 'notices',
  refused: 'notices',
  retrying: 'notices',
};
