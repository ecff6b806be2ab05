import { ACCESS_ROLES, SIGN_IN_CALLBACK_PATH, SIGN_IN_PATH } from '@amelia/contracts';
import { Api } from '../api.ts';
import { Installation, type InstallationOptions } from '../installation.ts';
import type { Variables } from '../program.ts';
import { freePort } from '../servers.ts';
import { Browser, PUBLIC_URL } from './browser.ts';
import { CLIENT, IdentityProvider } from './identity-provider.ts';

export const OPERATOR_TOKEN = 'the-token-of-the-operator';

/** An installation that is open to the network, with sign-in. The groups are `viewers`, `members` and so on. */
export class Team {
  readonly amelia: Installation;
  readonly provider: IdentityProvider;

  private constructor(amelia: Installation, provider: IdentityProvider) {
    this.amelia = amelia;
    this.provider = provider;
  }

  static async start(variables: Variables = {}, options: InstallationOptions = {}): Promise<Team> {
    const publicUrl = variables.AMELIA_PUBLIC_URL ?? PUBLIC_URL;
    const provider = await IdentityProvider.start(publicUrl + SIGN_IN_CALLBACK_PATH);
    const groups = ACCESS_ROLES.map(
      (role) => [`AMELIA_OIDC_${role.toUpperCase()}_GROUPS`, `${role}s`] as const,
    );
    const env = {
      AMELIA_TOKEN: OPERATOR_TOKEN,
      AMELIA_PUBLIC_URL: PUBLIC_URL,
      AMELIA_OIDC_ISSUER: provider.issuer,
      AMELIA_OIDC_CLIENT_ID: CLIENT.id,
      AMELIA_OIDC_CLIENT_SECRET: CLIENT.secret,
      AMELIA_OIDC_GITHUB_CLAIM: 'github_login',
      ...Object.fromEntries(groups),
      ...variables,
    };
    const amelia = await Installation.create({ ...options, env, replicas: 1 });
    // Where the parts run apart, a sign-in begins on one replica and ends on another.
    if (amelia.processes.length > 1)
      amelia.processes.push({ args: ['service', 'api'], port: await freePort() });
    for (const { args } of amelia.processes) args.push('--bind-all');
    // A real browser has no stand-in for the ingress, and needs the api at the public address itself.
    const [api] = amelia.running('api');
    if (api) api.port = Number(new URL(publicUrl).port) || api.port;
    const team = new Team(amelia, provider);
    await amelia.start().catch(async (error: unknown) => {
      await team.remove();
      throw error;
    });
    return team;
  }

  async remove(): Promise<void> {
    await this.amelia.remove();
    this.provider.close();
  }

  api(headers: Record<string, string> = {}): Api {
    return new Api(() => this.amelia.urlsOf('api'), headers);
  }

  holding(token: string): Api {
    return this.api({ authorization: `Bearer ${token}` });
  }

  get operator(): Api {
    return this.holding(OPERATOR_TOKEN);
  }

  /** Gives the provider this account, or changes it. The browser has not signed in yet. */
  browser(account: string, groups: string[], claims: object = {}): Browser {
    const email = `${account}@example.com`;
    this.provider.accounts.set(account, { name: account, email, email_verified: true, groups, ...claims });
    return new Browser(account, this.amelia.urlsOf('api'));
  }

  async signIn(...account: Parameters<Team['browser']>): Promise<{ api: Api; headers: Browser['headers'] }> {
    const browser = this.browser(...account);
    const page = await browser.visit(`${SIGN_IN_PATH}?next=/api/auth/me`);
    if (!page.ok) throw new Error(`The sign-in answered ${page.status}: ${await page.text()}`);
    return { api: this.api(browser.headers), headers: browser.headers };
  }
}
