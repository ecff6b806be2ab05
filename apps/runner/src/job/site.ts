import type { Journal, Shell } from '@amelia/agent';
import type { JobSpec } from '@amelia/contracts';
import {
  type Checkout,
  type CheckoutRequest,
  deferCheckout,
  isRemote,
  openCheckout,
} from '@amelia/workspace';
import type { PreparedCheckout } from '../prepared/prepared-checkout.ts';
import type { Runner } from './runner.ts';
import type { StoredFiles } from './stored-files.ts';

/** A job, with the files on which it is done. */
export interface Site {
  readonly spec: JobSpec;
  readonly journal: Journal;
  readonly checkout: Checkout;
  readonly shell: Shell;
  /** Whether the files hold any agent's work, so that they may be to blame for a setup that fails. */
  readonly hasChanges: boolean;
  readonly prepared?: PreparedCheckout;
}

/**
 * A job waits as little as it can for its files. One with a setup command may start from its run's prepared checkout.
 * One without may leave them to be fetched while the model thinks.
 */
export async function openSite(
  runner: Runner,
  spec: JobSpec,
  journal: Journal,
  files: StoredFiles,
): Promise<Site> {
  const { assignment } = spec;
  const work = 'tree' in assignment ? assignment : null;
  const prepared =
    spec.prepared && new (await import('../prepared/prepared-checkout.ts')).PreparedCheckout(runner, spec);
  const request: CheckoutRequest = {
    root: runner.checkoutRoot,
    source: spec.source,
    packs: files.packs(),
    headTree: work?.head_tree ?? null,
    tree: spec.checkpoint?.tree ?? work?.tree ?? null,
    folder: spec.in_place,
    restoreClone: prepared?.restoreClone,
  };
  const checkout = mayAskFirst(spec, journal) ? deferCheckout(request) : await openCheckout(request);
  const hasChanges = request.tree !== null || ('follow_up' in assignment && !!assignment.follow_up);
  return { spec, journal, checkout, shell: runner.shell, hasChanges, prepared };
}

/**
 * Whether the model is asked first, and the repository fetched from its server while it thinks. That takes a new job whose
 * brief quotes no file, and in which no command, agent program or MCP server comes before the first reply.
 */
function mayAskFirst(spec: JobSpec, journal: Journal): boolean {
  const { assignment, source, setup_command, cli, mcp_servers } = spec;
  const startsNothing = !setup_command && !cli && mcp_servers.length === 0;
  const quotesNoFile = assignment.kind === 'plan' || assignment.kind === 'develop';
  return isRemote(source.url) && journal.length === 0 && quotesNoFile && startsNothing;
}
