import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, type WorkflowEvent } from '@amelia/contracts';
import { eventually } from '../../support/eventually.ts';
import { Listener } from '../listener.ts';
import type { Logs } from './evidence/logs.ts';
import { fingerprintOf } from './evidence/repositories.ts';
import type { Witness } from './evidence/witness.ts';
import { type Cue, Model } from './model.ts';
import { People } from './people.ts';
import type { Project, Site } from './sites/site.ts';
import type { Story } from './stories.ts';
import { Striker } from './striker.ts';

const WORKFLOW_PATIENCE_MS = 10 * 60_000;
const SETTLING_PATIENCE_MS = 40_000;
const LOOK_MS = 1_000;
const LONGEST_CANCEL_DELAY_MS = 600;
const ENDINGS = ['workflow_completed', 'workflow_failed', 'workflow_cancelled'];

/** Plays stories on a site: their people, their model and their blows. It judges nothing. */
export class Load implements AsyncDisposable {
  /** What went wrong with the run itself. */
  readonly mishaps: string[] = [];
  /** How each workflow that is over came to rest. */
  readonly endings: string[] = [];
  readonly striker: Striker;
  readonly #site: Site;
  readonly #witness: Witness;
  readonly #people: People;
  readonly #model: Model;
  readonly #listeners: Listener[];
  readonly #stories = new Map<string, Story>();
  readonly #projects: Logs['projects'] = [];
  readonly #lastSeen = new Map<string, number>();
  /** By workflow: the events that any client has heard. */
  readonly #heard = new Map<string, WorkflowEvent[]>();
  readonly #errands: Promise<void>[] = [];
  readonly #looking: NodeJS.Timeout;
  #newestEvent = 0;

  constructor(site: Site, witness: Witness) {
    this.#site = site;
    this.#witness = witness;
    this.#people = new People(site);
    this.striker = new Striker(site, witness, (error) => this.#note(error));
    this.#model = new Model(site, this.#stories, (cue) => this.#onCue(cue));
    const urls = (): string[] => site.urlsOf('events');
    // One stays with each replica for as long as that lives, and the third keeps changing over.
    this.#listeners = [urls, () => urls().toReversed(), urls].map(
      (replicas) => new Listener(replicas, (event) => this.#hear(event), site.headers),
    );
    this.#looking = setInterval(() => {
      this.#listeners.at(-1)?.reconnect();
      this.#lookForSandboxes().catch((error: unknown) => this.#note(error));
    }, LOOK_MS);
  }

  /** Resolves once all have come to rest, or one has not in time. Each lane is a person with one project. */
  async play(stories: Story[], lanes: number): Promise<void> {
    await this.#people.admit(2 * lanes);
    const waiting = stories.values();
    const lane = async (): Promise<void> => {
      let own: [Project, string] | undefined;
      for (const story of waiting) {
        if (this.mishaps.length > 0) return;
        const [project, before] = (own ??= this.#newProject());
        this.#projects.push({ issue: story.issue, path: project.repository.path, before });
        await this.#playOne(story, project).catch((error: unknown) => this.#note(error));
        // A workflow that is left waiting keeps its worktree.
        if (story.decisions.length === 0) own = undefined;
      }
    };
    await Promise.all(Array.from({ length: lanes }, lane));
    await Promise.all([this.striker.calm(), ...this.#errands]);
    await this.#settle();
  }

  logs(): Logs {
    return {
      stories: [...this.#stories.values()],
      projects: this.#projects,
      model: this.#model.log(),
      acts: this.#people.acts,
      blows: this.striker.log,
      sandboxes: [...this.#lastSeen].map(([jobId, lastSeenAt]) => ({ jobId, lastSeenAt })),
      clients: this.#listeners.map(({ events }) => events),
      visits: this.#site.network?.visits() ?? [],
    };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    clearInterval(this.#looking);
    for (const listener of this.#listeners) await listener[Symbol.asyncDispose]();
  }

  #newProject(): [Project, string] {
    const project = this.#site.newProject();
    return [project, fingerprintOf(project.repository.path)];
  }

  async #playOne(story: Story, project: Project): Promise<void> {
    this.#stories.set(story.issue, story);
    const id = await this.#people.start(story, project);
    for (let seen = 0; ; seen++) {
      const next = (): WorkflowEvent | undefined => this.#heard.get(id)?.[seen];
      const { event_type, data } = await eventually(`${story.issue} to go on`, next, WORKFLOW_PATIENCE_MS);
      if (ENDINGS.includes(event_type)) return void this.endings.push(event_type.replace('workflow_', ''));
      if (event_type !== 'approval_required') continue;
      if (story.decisions.length === 0) return void this.endings.push('left waiting');
      await this.#people.decide(story, Number(data.plan_version));
    }
  }

  async #onCue(cue: Cue): Promise<void> {
    const { story, role, step } = cue;
    const { issue, cancel, luck } = story;
    if (cancel && step === 1 && role === (cancel === 'at delivery' ? 'reviewer' : 'developer')) {
      const cancelling = sleep(luck * LONGEST_CANCEL_DELAY_MS).then(() =>
        this.#people.act({ issue, action: 'cancel', by: 'person 1', planVersion: null }),
      );
      this.#errands.push(cancelling.catch((error: unknown) => this.#note(error)));
    }
    await this.striker.dealAt(cue);
  }

  #hear(event: WorkflowEvent): void {
    if (Number(event.id) <= this.#newestEvent) return;
    this.#newestEvent = Number(event.id);
    this.#heard.set(event.workflow_id, [...(this.#heard.get(event.workflow_id) ?? []), event]);
  }

  async #lookForSandboxes(): Promise<number> {
    const at = Date.now();
    const jobs = await this.#site.jobsWithSandbox();
    for (const job of jobs) this.#lastSeen.set(job, at);
    return jobs.length;
  }

  /** What is still missing or left over after this is for the checks to find. */
  async #settle(): Promise<void> {
    const isSettled = async (): Promise<boolean> => {
      const newest = await this.#witness.newestEvent();
      const caughtUp = this.#listeners.every(({ events }) => events.at(-1)?.id === newest);
      return caughtUp && (await this.#lookForSandboxes()) === 0;
    };
    await eventually('all to settle', isSettled, SETTLING_PATIENCE_MS).catch(() => {});
  }

  #note(error: unknown): void {
    console.log(`No more workflows are begun. ${messageOf(error)}`);
    this.mishaps.push(messageOf(error));
  }
}
