import { givenVariables } from '@amelia/contracts';

/** Nobody is there to page or to answer. */
export const UNATTENDED = {
  CI: 'true',
  TERM: 'dumb',
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  GIT_EDITOR: 'true',
  GIT_TERMINAL_PROMPT: '0',
  DEBIAN_FRONTEND: 'noninteractive',
};

/** In a file, where variables would overrule the identities that a project's own tests configure. */
export const GIT_CONFIG = '[user]\nname = Amelia\nemail = amelia@localhost\n[commit]\ngpgsign = false\n';

/** The worker's own variables that every runner gets. */
export const RUNNER_SETTINGS = ['AMELIA_MODEL_IDLE_SECONDS', 'AMELIA_MODEL_RETRIES'];

export function runnerSettingsIn(variables: NodeJS.ProcessEnv): Record<string, string> {
  return givenVariables(Object.fromEntries(RUNNER_SETTINGS.map((name) => [name, variables[name]])));
}
