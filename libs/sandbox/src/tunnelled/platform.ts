import type { Duplex } from 'node:stream';
import { AmeliaError, type Profile } from '@amelia/contracts';

/** Has Node 24, git and bash, and the usual tools to build with. */
const DEFAULT_IMAGE = 'docker.io/library/node:24-bookworm';

export interface MachineOrder {
  readonly name: string;
  readonly labels: Record<string, string>;
  readonly profile: Profile;
  /** The file to run with Node, on this machine. */
  readonly relayPath: string;
  /** Host patterns that it may reach by itself. None, unless the profile passes its keys in. */
  readonly openHosts: readonly string[];
  readonly signal: AbortSignal;
  onWaiting(message: string): void;
}

export interface Machine {
  /** To the relay. It ends when the machine does. */
  readonly stream: Duplex;
  /** What the relay has printed. */
  output(): string;
}

/** What makes machines: a container engine, or a cloud. A fault that waiting would not mend is a `Hindrance`. */
export interface Platform {
  /** Fails if it plainly could not launch the order. It leaves nothing to remove. */
  prepare(order: MachineOrder): Promise<void>;
  /** Resolves once the relay has answered. */
  launch(order: MachineOrder): Promise<Machine>;
  /** Also succeeds if there is none of that name. */
  remove(name: string): Promise<void>;
}

/** Another sandbox would fare no better, until a person has acted. */
export class Hindrance extends AmeliaError {
  readonly problem: string;
  readonly remedy: string;

  constructor(problem: string, remedy: string) {
    const line = problem.replaceAll(/[\s\p{Cc}]+/gu, ' ');
    super('UNAVAILABLE', `${line} ${remedy} Then run \`amelia resume\`.`);
    this.problem = line;
    this.remedy = remedy;
  }
}

export function imageOf(profile: Profile): string {
  return profile.image ?? DEFAULT_IMAGE;
}

export function unfitImage(profile: Profile, output: string): Hindrance {
  const cause = output.trim().slice(-300) || 'it printed nothing';
  return new Hindrance(
    `The image ${imageOf(profile)} cannot run a job (${cause}).`,
    'Use an --image that has Node 24, git and bash on its PATH.',
  );
}
