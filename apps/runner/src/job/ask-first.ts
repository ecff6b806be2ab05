import type { Journal } from '@amelia/agent';
import type { JobSpec } from '@amelia/contracts';
import { isRemote } from '@amelia/workspace';

/**
 * Whether the model is asked first, and the repository fetched from its server while it thinks. That takes a new job whose
 * brief quotes no file, and in which no command, agent program or MCP server comes before the first reply.
 */
export function mayAskFirst(spec: JobSpec, journal: Pick<Journal, 'length'>): boolean {
  const { assignment, source, setup_command, cli, mcp_servers } = spec;
  const startsNothing = !setup_command && !cli && mcp_servers.length === 0;
  const quotesNoFile = assignment.kind === 'plan' || assignment.kind === 'develop';
  return isRemote(source.url) && journal.length === 0 && quotesNoFile && startsNothing;
}
