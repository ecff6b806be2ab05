import { APPROVER_FORMS, type RepositoryChanges, repositoryChangesSchema } from '@amelia/contracts';
import { type Command, Option } from 'commander';

interface Flag {
  /** Its place in the API's body. */
  path: [field: keyof RepositoryChanges, part?: string];
  usage: string;
  about: string;
  takes: 'text' | 'number' | 'list' | 'nothing';
}

const FLAGS: Flag[] = [
  { path: ['profile'], usage: '--profile <name>', about: 'default: the active one', takes: 'text' },
  {
    path: ['base_branch'],
    usage: '--base-branch <name>',
    about: "default: the repository's own",
    takes: 'text',
  },
  {
    path: ['triggers', 'label'],
    usage: '--label <label>',
    about: 'the label that starts a workflow (default: amelia)',
    takes: 'text',
  },
  {
    path: ['triggers', 'comment'],
    usage: '--comment-trigger',
    about: 'a /amelia comment starts one (the default)',
    takes: 'nothing',
  },
  {
    path: ['triggers', 'jira_assignee'],
    usage: '--jira-assignee <account>',
    about: 'assigning a Jira issue to this account starts one',
    takes: 'text',
  },
  {
    path: ['approvers'],
    usage: '--approver <who>',
    about: `${APPROVER_FORMS}; may be repeated`,
    takes: 'list',
  },
  {
    path: ['separate_approver'],
    usage: '--separate-approver',
    about: 'the requester may not approve',
    takes: 'nothing',
  },
  {
    path: ['protected_paths'],
    usage: '--protected-path <glob>',
    about: "changing it takes a second approval; may be repeated (default: CI's files)",
    takes: 'list',
  },
  {
    path: ['jira_projects'],
    usage: '--jira-project <key>',
    about: 'a project whose issues belong here; may be repeated',
    takes: 'list',
  },
  {
    path: ['jira_transitions', 'started'],
    usage: '--jira-started <status>',
    about: 'where a Jira issue moves when work starts',
    takes: 'text',
  },
  {
    path: ['jira_transitions', 'pull_request'],
    usage: '--jira-pull-request <status>',
    about: 'where it moves when the pull request opens',
    takes: 'text',
  },
  {
    path: ['jira_transitions', 'merged'],
    usage: '--jira-merged <status>',
    about: 'where it moves when that is merged',
    takes: 'text',
  },
  {
    path: ['max_follow_ups'],
    usage: '--max-follow-ups <n>',
    about: 'further rounds on one pull request (default: 5)',
    takes: 'number',
  },
  {
    path: ['agent_runs'],
    usage: '--agent-runs',
    about: 'approvers may start autonomous runs and chats',
    takes: 'nothing',
  },
];

export function withRepositoryFlags(command: Command): Command {
  for (const { usage, about, takes } of FLAGS) {
    if (takes === 'list') command.option(usage, about, collect);
    else command.option(usage, about);
    if (takes === 'nothing') command.option(usage.replace('--', '--no-'), 'the opposite');
  }
  return command;
}

/** Only what the flags name. A value that the server would refuse is wrong usage. */
export function changesFrom(command: Command): RepositoryChanges {
  const changes: Record<string, unknown> = {};
  for (const { path, usage, takes } of FLAGS) {
    const option = new Option(usage);
    const given: unknown = command.getOptionValue(option.attributeName());
    if (given === undefined) continue;
    const [field, part] = path;
    const value = typeof given === 'string' ? valueOf(given, takes) : given;
    changes[field] = part ? { ...(changes[field] as object), [part]: value } : value;
    const { error } = repositoryChangesSchema.safeParse(changes);
    if (error) command.error(`error: ${option.long}: ${error.issues[0]?.message}`);
  }
  return repositoryChangesSchema.parse(changes);
}

function collect(value: string, earlier: string[] = []): string[] {
  return value.trim() ? [...earlier, value] : [];
}

/** An empty value clears a setting. */
function valueOf(text: string, takes: Flag['takes']): string | number | null {
  if (!text.trim()) return null;
  return takes === 'number' ? Number(text) : text;
}
