import {
  accountForm,
  AmeliaError,
  type Caller,
  isIdentified,
  isLongRun,
  isTrackerKind,
  type Person,
  reaches,
  type RepositoryRules,
  type Rights,
  type RunKind,
  sharesId,
  TRACKER_FACTS,
  TRACKER_KINDS,
} from '@amelia/contracts';

interface Rules extends Pick<RepositoryRules, 'approvers' | 'separate_approver'> {
  /** The run's work is delivered with no plan approved. */
  ungated?: boolean;
}

/** Says why a caller may not, or null if they may. The requester is null where none was recorded. */
type Right = (caller: Caller, rules: Rules, requester: Person | null) => string | null;

export function isListed({ ids, groups }: Pick<Caller, 'ids' | 'groups'>, approvers: string[]): boolean {
  return sharesId([...ids, ...groups.map((group) => `group:${group}`)], approvers);
}

/** Where a person has one account. Addresses are not among these, since one person has several. */
const ACCOUNT_SYSTEMS = ['oidc', ...TRACKER_KINDS].map((system) => `${system}:`);

function haveAccountsInOneSystem(...people: Person[]): boolean {
  return ACCOUNT_SYSTEMS.some((system) => people.every(({ ids }) => ids.some((id) => id.startsWith(system))));
}

const member: Right = ({ role }) =>
  reaches(role, 'member') ? null : `This takes the member role, and yours is ${role}. Ask an admin.`;

const approver: Right = (caller, { approvers }) => {
  const { via } = caller;
  if (approvers.length === 0 && isTrackerKind(via) && !TRACKER_FACTS[via].writersApprove)
    return `Nobody can decide this from ${TRACKER_FACTS[via].name}, since the repository lists no approvers. An approver can use the CLI, or an admin can list some with: amelia repo edit NAME --approver ${accountForm(via)}`;
  const listed = approvers.length === 0 || caller.role === 'admin' || isListed(caller, approvers);
  if (!listed) return "You are not among this repository's approvers. Ask one of them.";
  return reaches(caller.role, 'approver') ? null : 'This takes an approver, and you are not one. Ask one.';
};

const anotherPerson: Right = (caller, { separate_approver }, requester) => {
  if (!separate_approver) return null;
  const rule = 'This repository needs an approver other than the requester';
  if (!isIdentified(caller))
    return `${rule}, and cannot tell who you are. Sign in with \`amelia login\`, or approve in the issue's thread.`;
  if (!requester || !isIdentified(requester)) return null;
  if (sharesId(caller.ids, requester.ids)) return `${rule}. Ask someone else.`;
  // A GitHub login and a sign-in that nothing links may well be one person's.
  return haveAccountsInOneSystem(caller, requester)
    ? null
    : `${rule}, and cannot tell whether you are they. Approve from where the workflow was started, or have an admin link your accounts.`;
};

const secondOpinion: Right = (...asked) => approver(...asked) ?? anotherPerson(...asked);

const requesterOrApprover: Right = (caller, rules, requester) => {
  if (requester && sharesId(caller.ids, requester.ids)) return member(caller, rules, requester);
  return approver(caller, rules, requester) && "Only the workflow's requester or an approver may do this.";
};

/** A message can change what was approved, so where that takes a second person, this does too. */
const overseer: Right = (caller, rules, requester) =>
  (rules.separate_approver ? secondOpinion : requesterOrApprover)(caller, rules, requester);

/** Where no plan is approved, whoever sets the agent to work stands in for the approval. */
const approverIfUngated =
  (otherwise: Right): Right =>
  (caller, rules, requester) =>
    (rules.ungated ? approver : otherwise)(caller, rules, requester);

const RIGHTS = {
  start: approverIfUngated(member),
  fork: member,
  answer: member,
  approve: secondOpinion,
  allow: secondOpinion,
  reject: approver,
  edit_plan: approver,
  steer: approverIfUngated(overseer),
  pause: requesterOrApprover,
  continue: approverIfUngated(requesterOrApprover),
  cancel: requesterOrApprover,
  resume: approverIfUngated(requesterOrApprover),
  finish: approverIfUngated(requesterOrApprover),
  dismiss: requesterOrApprover,
  take: requesterOrApprover,
} satisfies Record<string, Right>;

export type Decision = keyof typeof RIGHTS;

/** A direct run has no plan to approve, so only a change to protected paths can need a second person. */
export function rulesOver(run: { kind: RunKind }, rules: Rules): Rules {
  if (isLongRun(run)) return { ...rules, ungated: true };
  return run.kind === 'workflow' ? rules : { ...rules, separate_approver: false };
}

export function requireRight(decision: Decision, ...asked: Parameters<Right>): void {
  const refusal = RIGHTS[decision](...asked);
  if (refusal) throw new AmeliaError('FORBIDDEN', refusal);
}

/** A lesson steers every later run on its repository, so it takes one of that repository's approvers. */
export function requireRightToLessons(caller: Caller, rules: Rules): void {
  const refusal = approver(caller, rules, null);
  if (refusal) throw new AmeliaError('FORBIDDEN', refusal);
}

export function rightsOf(...asked: Parameters<Right>): Rights {
  const rights: Rights = { permitted: [], refused: {} };
  for (const [decision, right] of Object.entries(RIGHTS)) {
    const refusal = right(...asked);
    if (refusal) rights.refused[decision] = refusal;
    else rights.permitted.push(decision);
  }
  return rights;
}
