export { type Checkout, type CheckoutRequest, CLONE_FILES, openCheckout } from './checkout/checkout.ts';
export { deferCheckout } from './checkout/defer-checkout.ts';
export { requireFolder } from './checkout/in-place.ts';
export type { ChangedEntry } from './checkout/reading.ts';
export { SnapshotRefused } from './checkout/refusals.ts';
export type { BranchContent } from './delivery/branch.ts';
export { type Changes, withChanges } from './delivery/changes.ts';
export { gitVersion, isAtLeast, OLDEST_GIT, OLDEST_MERGING_GIT } from './git/version.ts';
export { inspectRepository } from './remote/base.ts';
export { GitCredentials } from './remote/credential.ts';
export { isRemote, Remote } from './remote/remote.ts';
export { BaseCache } from './source/base-cache.ts';
export { BaseFiles } from './source/base-files.ts';
export { findFolder } from './source/folder.ts';
export { readLocalBriefing } from './source/local-briefing.ts';
export { snapshotUncommitted } from './source/uncommitted.ts';
export { findOrigin, findUpstream, publishedUpstream, type Upstream } from './source/upstream.ts';
export {
  findWorktreeRoot,
  inspectWorktree,
  isWorktreeRoot,
  lookForCommit,
  type WorktreeState,
} from './source/worktree.ts';
