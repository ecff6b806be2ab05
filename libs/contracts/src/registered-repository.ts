import { z } from 'zod';
import { pathPatternProblem } from './path-pattern.ts';
import { profileNameSchema } from './profile.ts';
import { branchSchema, repositorySchema } from './repository.ts';
import { accountForm, type ProjectTrackerKind, TRACKER_KINDS } from './tracker-kinds.ts';

const LIST_ENTRIES = 200;

const lineSchema = z
  .string()
  .trim()
  .regex(/^[^\p{Cc}\p{Cs}]{1,255}$/u, 'use one line of up to 255 characters');

export const APPROVER_FORMS = `group:NAME, email:ADDRESS, ${TRACKER_KINDS.map(accountForm).join(', ')} or oidc:SUBJECT`;

const approverSchema = lineSchema.regex(
  new RegExp(String.raw`^(group|email|${TRACKER_KINDS.join('|')}|oidc):\S`),
  `use ${APPROVER_FORMS}`,
);

const pathPatternSchema = lineSchema.superRefine((pattern, context) => {
  const problem = pathPatternProblem(pattern);
  if (problem) context.addIssue(problem);
});

const jiraProjectSchema = z
  .string()
  .toUpperCase()
  .regex(/^[A-Z][A-Z0-9_]{0,49}$/, "use a project's key, such as PROJ");

const triggersSchema = z.strictObject({
  label: lineSchema.nullable().describe('Adding this label to an issue starts a workflow'),
  comment: z.boolean().describe('Whether a `/amelia` comment starts one'),
  jira_assignee: lineSchema.nullable().describe('Assigning a Jira issue to this account starts one'),
});

const transitionsSchema = z.strictObject({
  started: lineSchema.nullable(),
  pull_request: lineSchema.nullable(),
  merged: lineSchema.nullable(),
});

const rulesSchema = z.object({
  profile: profileNameSchema.nullable().describe('Null means the active profile'),
  base_branch: branchSchema.nullable().describe("Null means the repository's own default"),
  triggers: triggersSchema,
  approvers: z.array(approverSchema).max(LIST_ENTRIES).describe('If there are any, only they may approve'),
  separate_approver: z.boolean().describe('Whether the approver must be someone other than the requester'),
  protected_paths: z.array(lineSchema).max(LIST_ENTRIES).describe('Changing these takes a second approval'),
  jira_projects: z.array(jiraProjectSchema).max(LIST_ENTRIES),
  jira_transitions: transitionsSchema.describe('The status that a Jira issue is moved to, at each point'),
  max_follow_ups: z.int().min(0).max(100).describe('Further rounds on one pull request'),
  agent_runs: z
    .boolean()
    .describe('Whether approvers may start autonomous runs and chats, which have no plan to approve'),
});
export type RepositoryRules = z.infer<typeof rulesSchema>;

export const REPOSITORY_DEFAULTS: RepositoryRules = {
  profile: null,
  base_branch: null,
  triggers: { label: 'amelia', comment: true, jira_assignee: null },
  approvers: [],
  separate_approver: false,
  protected_paths: [
    '.github/workflows/**',
    '.github/actions/**',
    '.gitlab-ci.yml',
    '.circleci/**',
    'Jenkinsfile',
  ],
  jira_projects: [],
  jira_transitions: { started: null, pull_request: null, merged: null },
  max_follow_ups: 5,
  agent_runs: false,
};

export function projectsOf(rules: RepositoryRules, kind: ProjectTrackerKind): string[] {
  return rules[`${kind}_projects`];
}

export const repositoryNameSchema = profileNameSchema;

export const registeredRepositorySchema = z.object({
  name: z.string(),
  url: z.string(),
  github_id: z.int().nullable().describe('Learned from GitHub. It survives a rename'),
  ...rulesSchema.shape,
  // An older server has no such rule.
  agent_runs: rulesSchema.shape.agent_runs.default(false),
});
export type RegisteredRepository = z.infer<typeof registeredRepositorySchema>;

export const repositoryListSchema = z.object({ repositories: z.array(registeredRepositorySchema) });
export type RepositoryList = z.infer<typeof repositoryListSchema>;

export const repositoryChangesSchema = z
  .strictObject({
    ...rulesSchema.shape,
    url: repositorySchema,
    // Checked only on the way in, so that one which was stored earlier can still be shown and replaced.
    protected_paths: z
      .array(pathPatternSchema)
      .max(LIST_ENTRIES)
      .describe('Changing these takes a second approval'),
    triggers: triggersSchema.partial(),
    jira_transitions: transitionsSchema.partial(),
  })
  .partial();
export type RepositoryChanges = z.infer<typeof repositoryChangesSchema>;

export const newRepositorySchema = repositoryChangesSchema.extend({
  url: repositorySchema,
  name: repositoryNameSchema.optional().describe("By default the last part of the URL's path"),
});
export type NewRepository = z.infer<typeof newRepositorySchema>;
