import {
  type Budget,
  consultOracleTool,
  historyTools,
  keepArtifactTool,
  openMcpTools,
  searchKnowledgeTool,
  type Tool,
  TREE_TOOL_COUNT,
} from '@amelia/agent';
import type { Runner } from './runner.ts';
import type { Site } from './site.ts';
import { skillTools } from './skills.ts';

interface OfferedTools {
  readonly tools: readonly Tool[];
  /** Ends the MCP servers. */
  close(): Promise<void>;
}

/** A role's own tools, and those that the job's kind and profile add. */
export async function openTools(
  roleTools: readonly Tool[],
  { client, proxy, checkoutRoot }: Runner,
  { spec, journal, checkout, shell }: Site,
  budget: Budget,
): Promise<OfferedTools> {
  const isWork = spec.assignment.kind === 'work';
  const ownTools = [
    ...roleTools,
    ...(isWork ? historyTools(client) : []),
    ...(spec.oracle ? [consultOracleTool] : []),
    ...(spec.knowledge ? [searchKnowledgeTool((question) => client.searchKnowledge(question))] : []),
    ...(isWork
      ? [keepArtifactTool(checkout.directory, (label, content) => client.keepArtifact(label, content))]
      : []),
    ...(await skillTools(spec.skills ?? [], {
      client,
      checkout,
      checkoutRoot,
      isInPlace: spec.in_place !== undefined,
      isResumed: journal.length > 0,
    })),
  ];
  const mcp = await openMcpTools({
    servers: spec.mcp_servers,
    entries: journal.entries,
    directory: checkout.directory,
    shell,
    proxy,
    budget,
    otherTools: ownTools.length + (isWork ? TREE_TOOL_COUNT : 0),
  });
  return { tools: [...ownTools, ...mcp.tools], close: () => mcp.close() };
}
