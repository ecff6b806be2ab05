import { lstat } from 'node:fs/promises';
import { AmeliaError, artifactListSchema, artifactNameSchema } from '@amelia/contracts';
import type { Command } from 'commander';
import type { ApiClient } from '../client/api-client.ts';
import { withServer } from '../client/with-server.ts';
import { runIdSchema } from '../runs/run-options.ts';
import { checkedBy } from '../terminal/checked-by.ts';
import { JSON_OPTION, type JsonOption, listing, plain, printResult } from '../terminal/output.ts';
import { download } from './download.ts';

interface ArtifactOptions extends JsonOption {
  output?: string;
}

export function addArtifactsCommand(program: Command): void {
  program
    .command('artifacts')
    .description("list the files that a run's agents kept, or download one")
    .argument('<run>', "a run's id", checkedBy(runIdSchema))
    .argument('[name]', 'the one to download', checkedBy(artifactNameSchema))
    .option('-o, --output <file>', 'write it to this file (default: its own name, in this folder)')
    .option(...JSON_OPTION)
    .action((id: string, name: string | undefined, options: ArtifactOptions, command: Command) => {
      if (!name && options.output) command.error('error: --output needs the name of an artifact');
      return withServer(command, (api) => (name ? save(api, id, name, options) : list(api, id, options)), {
        onlyReads: true,
      });
    });
}

async function list(api: ApiClient, id: string, options: JsonOption): Promise<void> {
  const result = await api.get(artifactListSchema, `/runs/${id}/artifacts`);
  const rows = result.artifacts.map(({ name, size_bytes, description }) => [
    name,
    size_bytes.toLocaleString('en'),
    description,
  ]);
  const lines = listing(['NAME', 'BYTES', 'WHAT'], rows, 'This run has no artifacts.');
  printResult(options, result, ...lines);
}

async function save(api: ApiClient, id: string, name: string, options: ArtifactOptions): Promise<void> {
  // An agent chose the name, and it may be that of one of the user's files.
  if (!options.output && (await lstat(name).catch(() => null)))
    throw new AmeliaError(
      'VALIDATION_ERROR',
      `${name} exists already. Say where to write with --output FILE.`,
    );
  const file = options.output ?? name;
  await download(api, `/runs/${id}/artifacts/${encodeURIComponent(name)}`, name, file);
  printResult(options, { run_id: id, name, file }, plain(`Wrote ${file}.`));
}
