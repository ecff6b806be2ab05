import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { MCP_TOOL_PREFIX, shellWord } from '@amelia/contracts';
import { effortOf } from '../../drivers/thinking.ts';
import { type CliProgram, SERVED_TOOL_TIMEOUT_SECONDS, type Setting } from '../program.ts';
import { ClaudeReader } from './reader.ts';

/** No web tools, which the provider would run, and no subagents, whose steps no limit would count. */
const TOOLS: Record<Setting['access'], string[]> = {
  none: [],
  shell: ['Bash', 'Read', 'Grep', 'Glob'],
  shell_and_edits: ['Bash', 'Read', 'Grep', 'Glob', 'Edit', 'Write'],
};

const ENVIRONMENT = {
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  DISABLE_AUTOUPDATER: '1',
  DISABLE_TELEMETRY: '1',
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
  // Else an `@path` in an issue would put that file into the prompt.
  CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
  CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR: '1',
  MCP_TOOL_TIMEOUT: String(SERVED_TOOL_TIMEOUT_SECONDS * 1_000),
};

export const claude: CliProgram = {
  async launch(setting, sessionId) {
    const { cli, access, toolServers } = setting;
    const effort = setting.model.thinking && effortOf(setting.model.thinking);
    const file = async (name: string, text: string): Promise<string> => {
      await writeFile(join(setting.folder, name), text);
      return join(setting.folder, name);
    };
    const served = Array.from(toolServers.keys(), (name) => MCP_TOOL_PREFIX + name);
    const args = [
      ...['--print', '--output-format=stream-json', '--verbose', '--include-partial-messages'],
      // Not `--bare`, which reads no login. These keep out the repository's settings, hooks, skills and servers.
      `--setting-sources=${cli.login ? 'user' : ''}`,
      ...['--settings={"disableAllHooks":true}', '--disable-slash-commands', '--strict-mcp-config'],
      `--mcp-config=${await file('servers.json', serversOf(setting))}`,
      `--append-system-prompt-file=${await file('instructions.md', setting.instructions)}`,
      `--tools=${TOOLS[access].join()}`,
      ...['--permission-mode=dontAsk', `--allowed-tools=${[...TOOLS[access], ...served].join()}`],
      ...(cli.model ? [`--model=${cli.model}`] : []),
      ...(effort && effort !== 'none' ? [`--effort=${effort}`] : []),
      ...(sessionId ? [`--resume=${sessionId}`] : []),
    ];
    const account = cli.login
      ? {
          ...cli.login,
          CLAUDE_ENV_FILE: await file('commands.sh', `export HOME=${shellWord(setting.home)}\n`),
        }
      : throughProxy(setting);
    const choices = {
      CLAUDE_CODE_MAX_RETRIES: String(setting.retries),
      ...(effort === 'none' && { MAX_THINKING_TOKENS: '0' }),
    };
    return { args, env: { ...ENVIRONMENT, ...choices, ...account } };
  },

  newReader: () => new ClaudeReader(),
};

function throughProxy({ baseUrl, key, folder, model }: Setting): Record<string, string> {
  return {
    ANTHROPIC_BASE_URL: baseUrl,
    ANTHROPIC_API_KEY: key,
    CLAUDE_CONFIG_DIR: folder,
    // The proxy passes calls to the job's model alone, and no request fields but those it knows.
    ANTHROPIC_DEFAULT_HAIKU_MODEL: model.name,
    CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS: '1',
    CLAUDE_CODE_MAX_OUTPUT_TOKENS: String(model.max_output_tokens),
  };
}

function serversOf({ toolServers, key }: Setting): string {
  const headers = { authorization: `Bearer ${key}` };
  const servers = Array.from(
    toolServers,
    ([name, url]) => [name, { type: 'http', url, headers, alwaysLoad: true }] as const,
  );
  return JSON.stringify({ mcpServers: Object.fromEntries(servers) });
}
