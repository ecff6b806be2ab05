import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import {
  type NamedProfile,
  isCliDriver,
  needsKey,
  routeOf,
  shellWord,
  unavailableIn,
  VERSION,
  WORKFLOW_ROLES,
} from '@amelia/contracts';
import type { Context } from '../context.ts';
import { plain, styled, table } from '../terminal/output.ts';
import { browserUrl, type Listening } from './listening.ts';

interface Started {
  context: Context;
  listening: Listening;
  port: number;
  token: string | null;
  profile: NamedProfile | null;
  hasPublicView: boolean;
}

export function welcome({ context, listening, port, token, profile, hasPublicView }: Started): string[] {
  // Output is often kept in logs, and whoever supplied a token knows it already.
  const query = token && !context.environment.AMELIA_TOKEN ? `/?token=${encodeURIComponent(token)}` : '';
  const url = browserUrl(listening, port);
  // Where there is a public address, a browser can sign in at no other.
  const publicUrl = token && context.environment.AMELIA_PUBLIC_URL;
  const secrecy = listening.tls ? 'over TLS' : 'without TLS';
  const facts = [
    ...(publicUrl ? [['Sign in at', publicUrl + query]] : []),
    ['Data', context.data.root],
    ['Database', context.environment.AMELIA_DATABASE_URL ? 'PostgreSQL' : 'embedded'],
    ['API docs', `${url}/api/docs`],
    ...(profile ? [['Profile', `${profile.name} (${profile.model ?? profile.driver})`]] : []),
    ...(token
      ? [['Access', `open to the network, ${secrecy}; other machines need AMELIA_URL and AMELIA_TOKEN`]]
      : []),
    ...(token && hasPublicView
      ? [['Visitors', 'can read every run with no token, since public_view is on']]
      : []),
  ];
  return [
    styled('bold', `Amelia ${VERSION} is ready at ${url}${query}`),
    ...table(facts).map((line) => `  ${line}`),
    ...commandHint(),
    '',
    ...(profile ? nextStep(profile, context) : FIRST_STEPS),
  ];
}

const FIRST_STEPS = [
  'No profile is active yet. There are two ways on, from another terminal:',
  '',
  '  Watch a whole workflow, with a scripted model and no key:',
  '    amelia demo',
  '',
  '  Use a real model. Start this server with OPENROUTER_API_KEY set, then:',
  '    amelia config profile create dev --driver api --model minimax/minimax-m2 --test-command "npm test" --activate',
  '    amelia start TASK-1 --title "What to do"      # in your repository',
];

function nextStep(profile: NamedProfile, { environment }: Context): string[] {
  const unavailable = unavailableIn(profile, environment.AMELIA_SANDBOX);
  if (unavailable) return [styled('yellow', `Profile "${profile.name}" cannot run. ${unavailable}`)];
  const keyless = WORKFLOW_ROLES.map((role) => routeOf(profile, role)).find(
    // An agent program that has no key uses its person's login.
    (route) => needsKey(route) && !isCliDriver(route.driver) && !process.env[route.apiKeyEnv]?.trim(),
  );
  if (keyless) {
    return [
      styled(
        'yellow',
        `${keyless.apiKeyEnv} is not set, and the profile needs it. Set it, and start the server again.`,
      ),
    ];
  }
  return ['In your repository, run: amelia start TASK-1 --title "What to do"'];
}

/** From a checkout, `amelia` is not a command yet. */
function commandHint(): string[] {
  if (process.env.PATH?.split(delimiter).some((folder) => existsSync(join(folder, 'amelia')))) return [];
  const launcher = createRequire(import.meta.url).resolve('#launcher');
  return [
    '',
    plain(
      `To get the amelia command, run \`npm link\` in this checkout, or: amelia() { ${shellWord(launcher)} "$@"; }`,
    ),
  ];
}
