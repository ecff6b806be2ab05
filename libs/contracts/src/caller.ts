import { z } from 'zod';
import { type Person, personSchema } from './person.ts';
import { TRACKER_KINDS } from './tracker-kinds.ts';

/** Each may do all that those before it may. */
export const ACCESS_ROLES = ['viewer', 'member', 'approver', 'admin'] as const;
export const accessRoleSchema = z.enum(ACCESS_ROLES);
export type AccessRole = z.infer<typeof accessRoleSchema>;

export function reaches(role: AccessRole, least: AccessRole): boolean {
  return ACCESS_ROLES.indexOf(role) >= ACCESS_ROLES.indexOf(least);
}

/** Who did something, and from where. */
export const actorSchema = personSchema.extend({
  via: z.enum(['api', ...TRACKER_KINDS, 'database']).describe('`database` is the CLI with no server running'),
  address: z.string().nullable().describe("The client's IP address"),
  token_id: z.uuid().nullish().describe('The token or session that was used'),
});
export type Actor = z.infer<typeof actorSchema>;

/** An actor, with what they may do. */
export const callerSchema = actorSchema.extend({
  role: accessRoleSchema,
  groups: z.array(z.string()).describe('As the identity provider gave them at the last sign-in'),
});
export type Caller = z.infer<typeof callerSchema>;

/** The id of whoever holds AMELIA_TOKEN or reaches an open server. That may be anyone, whatever name they give. */
export const OPERATOR_ID = 'amelia:operator';

/** The same, in a browser. */
export const OPERATOR: Person = { name: 'Operator', ids: [OPERATOR_ID] };

const VISITOR_ID = 'amelia:visitor';

/** Whoever has no credentials, where the setting `public_view` is on. They see less than any other viewer. */
export const VISITOR: Omit<Caller, 'via' | 'address'> = {
  name: 'Visitor',
  ids: [VISITOR_ID],
  groups: [],
  role: 'viewer',
};

export function isVisitor({ ids }: Person): boolean {
  return ids.includes(VISITOR_ID);
}

/** The id of a token that the operator made, which likewise says nothing of who holds it. */
export function unownedTokenId(tokenId: string): string {
  return `amelia:token:${tokenId}`;
}

export function isIdentified({ ids }: Person): boolean {
  return ids.some((id) => !id.startsWith('amelia:'));
}

/** Logins and addresses are the same in any case. A provider's subjects and groups are not. */
const CASELESS_ID = new RegExp(`^(${TRACKER_KINDS.join('|')}|email):`, 'i');

export function canonicalId(id: string): string {
  return CASELESS_ID.test(id) ? id.toLowerCase() : id;
}

export function sharesId(ids: readonly string[], others: readonly string[]): boolean {
  const known = new Set(ids.map(canonicalId));
  return others.some((id) => known.has(canonicalId(id)));
}
