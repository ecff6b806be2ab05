import { AmeliaError } from '@amelia/contracts';

/** `problem` follows the path in the message, and ends with the way out. */
export function invalidWorktree(path: string, problem: string): AmeliaError {
  return new AmeliaError('INVALID_WORKTREE', `${JSON.stringify(path)} ${problem}`, { worktree_path: path });
}
