import type { Finding, IssueLink, Person, ProjectTrackerKind, TrackerKind } from '@amelia/contracts';
import type { Happening } from './happening.ts';

export interface TrackedIssue {
  readonly link: IssueLink;
  readonly title: string;
  /** Markdown, as is all text here, whatever the tracker keeps. */
  readonly description: string;
  readonly open: boolean;
  readonly labels: readonly string[];
  readonly home: IssueHome;
}

/** What tells which registered repository an issue is for. */
export type IssueHome =
  { tracker: 'github'; id: number; url: string } | { tracker: ProjectTrackerKind; project: string };

export interface Participant extends Person {
  /** An app, or Amelia's own account where that is no person's. */
  readonly isBot: boolean;
}

export interface Comment {
  /** If it is a number that grows, it orders the comments that have one time. */
  readonly id: string;
  readonly author: Participant;
  readonly text: string;
  /** By the tracker's clock. */
  readonly writtenAt: Date;
  readonly edited: boolean;
  /** The mark of a comment that Amelia's own account posted. Anyone else's copy of one gives null. */
  readonly mark: string | null;
}

export interface Post {
  /** Tells this post from the thread's others, and is not shown. Letters, digits and `:._-`. */
  readonly mark: string;
  /** At most `Tracker.commentChars` long, with others' text already made inert. */
  readonly markdown: string;
}

/** A webhook as it is stored. */
export interface Delivery {
  /** The same when the tracker sends it again. */
  readonly key: string;
  readonly event: string;
  readonly payload: unknown;
}

/** Every method that makes a request may throw a `TrackerOutage`, or an `AmeliaError` that no wait mends. */
export interface Tracker {
  readonly kind: TrackerKind;
  /** How much Markdown is sure to fit in one comment. */
  readonly commentChars: number;
  /** Whether `missed` reads each place apart, or one list for them all. */
  readonly sweepsByPlace: boolean;
  /** False if its credentials may be meant only for git. The doctor then checks it only for a profile that uses it. */
  readonly isMeantAsTracker: boolean;

  /** By its key, as a person gives it. GitHub also needs the repository's address. */
  find(key: string, repository: string | null): Promise<TrackedIssue>;
  read(issue: IssueLink): Promise<TrackedIssue>;
  /** All of them, oldest first. */
  comments(issue: IssueLink): Promise<Comment[]>;
  /** Sent once. After an outage, look for the mark among the comments before posting again. */
  post(issue: IssueLink, post: Post): Promise<Comment>;
  /** False if someone has deleted the comment. */
  edit(issue: IssueLink, commentId: string, post: Post): Promise<boolean>;
  /** On GitHub, whether they may push to the repository. On Jira, whether they may edit the issue. */
  mayWrite(person: Person, issue: IssueLink): Promise<boolean>;
  /** For the doctor. It throws nothing. */
  check(): Promise<Finding[]>;

  /** Checks the signature on the raw bytes first, and makes no request. Throws UNAUTHORIZED or VALIDATION_ERROR. */
  receive(body: Buffer, headers: Readonly<Record<string, string | string[] | undefined>>): Delivery;
  /** May ask the tracker for what the payload leaves out. */
  interpret(delivery: Delivery): Promise<Happening[]>;
  /**
   * What happened in these repositories or projects since then. It may repeat what has arrived.
   * If a part cannot be read, it gives the rest and then throws.
   */
  missed(since: Date, places: readonly string[]): AsyncIterable<Delivery>;
}

/** The tracker is away or limits our rate. A write may have taken effect all the same. */
export class TrackerOutage extends Error {
  /** What the tracker asked for, if anything. */
  readonly retryAfterMs: number | null;

  constructor(message: string, retryAfterMs: number | null = null) {
    super(message);
    this.retryAfterMs = retryAfterMs;
  }
}
