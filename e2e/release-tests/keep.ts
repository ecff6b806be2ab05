// Keeps what a release promises and stores, for every later one to be tested against: `npm run release:keep`.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import { VERSION } from '@amelia/contracts';
import { GitHubStandIn } from '../support/github/index.ts';
import { MODEL_KEY } from '../support/installation.ts';
import { Team } from '../support/oidc/team.ts';
import { Repository } from '../support/repository.ts';
import { program } from '../support/servers.ts';
import { amelia, fileOf, readSurface } from './support/compatibility/surface.ts';
import { recordAnswers, withoutExporter } from './support/database/answers.ts';
import { Places } from './support/database/places.ts';
import { populate } from './support/database/populate.ts';
import { connect, keysOf, unfilledTables } from './support/database/tables.ts';
import { CHECKOUT, readSeals, Release, SEALS_FILE } from './support/releases.ts';

const { values } = parseArgs({
  options: { name: { type: 'string', default: VERSION }, checkout: { type: 'string', default: CHECKOUT } },
});
const release = new Release(values.name);
if (!/^\w[\w.-]*$/.test(release.name)) refuse('Name the release by its version, such as 1.2.0.');
if (release.name in readSeals() || existsSync(release.folder))
  refuse(
    `Release ${release.name} is kept already, and never changes. Raise the version first: npm run release:version -- X.Y.Z`,
  );

const files = await make(resolve(values.checkout));
mkdirSync(release.folder, { recursive: true });
for (const [name, content] of Object.entries(files))
  writeFileSync(release.path(name), name.endsWith('.gz') ? gzipSync(content, { level: 9 }) : content);
writeFileSync(SEALS_FILE, asJson({ ...readSeals(), [release.name]: release.checksum() }));
console.log(`Kept ${release.name} in ${release.folder}. Commit it, with seals.json.`);

async function make(checkout: string): Promise<Record<string, string | Buffer>> {
  await using github = await GitHubStandIn.start();
  await using running = new AsyncDisposableStack();
  const env = {
    ...github.environment,
    OPENAI_API_KEY: MODEL_KEY,
    AMELIA_SWEEP_SECONDS: '3',
    AMELIA_LEASE_SECONDS: '60',
  };
  const team = await Team.start(env, { layout: 'postgres', command: amelia(checkout) });
  running.defer(() => team.remove());
  const {
    folder,
    env: { AMELIA_DATABASE_URL = '' },
  } = team.amelia;
  const postgres = (name: string, ...args: string[]): string =>
    execFileSync(program(name), [...args, AMELIA_DATABASE_URL], { encoding: 'utf8', maxBuffer: 2 ** 26 });

  const hosted = github.repository();
  const worktree = Repository.create(join(folder, 'worktree'));
  await populate({ team, github, hosted, worktree });
  // Tokens that ran out would leave the list, years after the release.
  postgres('psql', '--no-psqlrc', '--command', "UPDATE tokens SET expires_at = '2999-01-01Z'");

  const surface = await readSurface(checkout, team.operator, folder);
  const answers = await recordAnswers(team.operator);
  await team.amelia.stop('SIGTERM');
  await using database = await connect(team.amelia);
  const unfilled = unfilledTables(await keysOf(database));
  if (unfilled.length > 0) throw new Error(`Have populate.ts make rows in ${unfilled.join(', ')}.`);
  // Statements alone, which PGlite takes too: no COPY, and no line for psql.
  const dump = postgres(
    'pg_dump',
    '--column-inserts',
    '--rows-per-insert=100',
    '--no-owner',
    '--no-privileges',
  ).replace(/^\\(un)?restrict .*$/gm, '');

  const places = new Places(folder, github.url);
  const bundleOf = (repository: Repository): Buffer => {
    repository.git('bundle', 'create', join(folder, 'bundle'), '--branches');
    return readFileSync(join(folder, 'bundle'));
  };
  return {
    ...Object.fromEntries(Object.entries(surface).map(([part, content]) => [fileOf(part), asJson(content)])),
    'database.sql.gz': places.takeOut(dump),
    'answers.json.gz': places.takeOut(JSON.stringify(answers, withoutExporter)),
    'worktree.bundle': bundleOf(worktree),
    'hosted.bundle': bundleOf(hosted.hosted),
  };
}

function asJson(content: unknown): string {
  return `${JSON.stringify(content, null, 2)}\n`;
}

function refuse(message: string): never {
  console.error(message);
  process.exit(2);
}
