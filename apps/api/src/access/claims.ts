import { canonicalId, type SignInSettings, TRACKER_KINDS, type TrackerKind } from '@amelia/contracts';
import type { Identity } from '@amelia/store';

export type Claims = Record<string, unknown> & { sub: string };

const NAME_CHARS = 100;

export function identityFrom(claims: Claims, settings: SignInSettings): Omit<Identity, 'issuer'> {
  const idsIn = (kind: string, claim: string | undefined): string[] =>
    textsIn(claims, claim).map((value) => canonicalId(`${kind}:${value}`));
  const [name = ''] = ['name', 'preferred_username', 'email', 'sub'].flatMap((one) => textsIn(claims, one));
  return {
    subject: claims.sub,
    name: name.slice(0, NAME_CHARS).toWellFormed(),
    ids: [
      `oidc:${claims.sub}`,
      // Anyone can type an approver's address into their own account.
      ...(String(claims.email_verified) === 'true' ? idsIn('email', 'email') : []),
      ...TRACKER_KINDS.flatMap((kind) => idsIn(kind, accountClaim(kind, settings))),
    ],
    groups: textsIn(claims, settings.AMELIA_OIDC_GROUPS_CLAIM),
  };
}

/** Whether they have all that a person is made from. */
export function isComplete(claims: Claims, settings: SignInSettings): boolean {
  const accounts = TRACKER_KINDS.map((kind) => accountClaim(kind, settings));
  return ['name', 'email', settings.AMELIA_OIDC_GROUPS_CLAIM, ...accounts].every(
    (claim) => !claim || valueOf(claims, claim) !== undefined,
  );
}

/** The claim that holds a person's account on this tracker. */
function accountClaim(kind: TrackerKind, settings: SignInSettings): string | undefined {
  return settings[`AMELIA_OIDC_${kind.toUpperCase() as Uppercase<TrackerKind>}_CLAIM`];
}

/** Text with control characters is dropped whole: mended, it might become someone else's name. */
function textsIn(claims: Claims, claim: string | undefined): string[] {
  const values: unknown[] = claim ? [valueOf(claims, claim)].flat() : [];
  return values
    .filter((value) => typeof value === 'string')
    .filter((text) => /^[^\p{Cc}\p{Cs}]+$/u.test(text));
}

/** A claim's own name may have dots, as `https://example.com/groups` does. */
function valueOf(claims: Claims, claim: string): unknown {
  const within = (value: unknown, key: string): unknown => (value as Record<string, unknown> | null)?.[key];
  return claims[claim] ?? claim.split('.').reduce(within, claims);
}
