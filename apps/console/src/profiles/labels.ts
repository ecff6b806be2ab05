import {
  type Driver,
  type Profile,
  type Role,
  TRACKER_FACTS,
  TRACKER_KINDS,
  type TrackerKind,
} from '@amelia/contracts';

export const DRIVER_LABELS: Record<Driver, string> = {
  api: 'OpenRouter or compatible',
  openai: 'OpenAI',
  anthropic: 'Anthropic',
  gemini: 'Gemini',
  vertex: 'Vertex AI',
  claude: 'Claude Code',
  codex: 'Codex',
  bridge: 'Bridge',
};

/** The roles that runs have. A profile keeps what it says of any other. */
export const ROLE_LABELS = {
  architect: 'Architect',
  developer: 'Developer',
  reviewer: 'Reviewer',
  task_reviewer: 'Task reviewer',
  evaluator: 'Evaluator',
  oracle: 'Oracle',
  brainstormer: 'Brainstormer',
} satisfies Partial<Record<Role, string>>;

export const TRACKER_NAMES = Object.fromEntries(
  TRACKER_KINDS.map((kind) => [kind, TRACKER_FACTS[kind].name]),
) as Record<TrackerKind, string>;

export const TRACKER_LABELS: Record<Profile['tracker'], string> = { none: 'None', ...TRACKER_NAMES };

export const DELIVERY_LABELS: Record<Profile['deliver'], string> = {
  branch: 'To a branch',
  'pull-request': 'As a pull request',
  worktree: 'Into the worktree',
};

export const SANDBOX_LABELS: Record<Profile['sandbox'], string> = {
  local: 'This machine',
  kubernetes: 'Kubernetes',
  docker: 'Docker',
  daytona: 'Daytona',
};

export const CONFINEMENT_LABELS: Record<Profile['confine'], string> = {
  auto: 'Where possible',
  required: 'Always, or refuse the job',
  off: 'Never',
};
