import { setTimeout as sleep } from 'node:timers/promises';
import { ACTOR_HEADER, workflowCreatedSchema, workflowListSchema } from '@amelia/contracts';
import { type Answer, Api, succeeded } from '../../support/api.ts';
import { eventually } from '../../support/eventually.ts';
import type { Act } from './evidence/logs.ts';
import { planOf } from './project.ts';
import type { Project, Site } from './sites/site.ts';
import type { Story } from './stories.ts';

/** Within this, the decisions of a race are sent. */
const RACE_MS = 20;

/** Those who use the API. They try again until they get an answer, and note every try. */
export class People {
  readonly acts: Act[] = [];
  readonly #site: Site;
  readonly #ids = new Map<string, Promise<string>>();
  #requests = 0;

  constructor(site: Site) {
    this.#site = site;
  }

  async admit(workflows: number): Promise<void> {
    const api = new Api(() => this.#site.urlsOf('api'), this.#site.headers);
    succeeded(await api.request('PATCH', '/settings', { max_concurrent: workflows }));
  }

  /** Resolves with the workflow's id. */
  start(story: Story, { origin }: Project): Promise<string> {
    const plan = story.planner === 'person' ? planOf(story) : null;
    const request = {
      issue_id: story.issue,
      task_title: 'Keep a diary',
      profile: this.#site.profile,
      plan,
      ...origin,
    };
    let mayExist = false;
    const id = eventually(`${story.issue} to be taken`, async () => {
      if (mayExist) {
        const list = await this.#send('requester', 'GET', `/workflows?issue_id=${story.issue}`);
        if (!list) return null;
        const [earlier] = workflowListSchema.parse(succeeded(list)).workflows;
        if (earlier) return earlier.id;
      }
      mayExist = true;
      const answer = await this.#send('requester', 'POST', '/workflows', request);
      return answer && workflowCreatedSchema.parse(succeeded(answer)).id;
    });
    this.#ids.set(story.issue, id);
    return id;
  }

  async decide({ issue, decisions, luck }: Story, planVersion: number): Promise<void> {
    const racers = planVersion === 1 ? decisions : (['approve'] as const);
    const races = racers.map(async (action, index) => {
      await sleep((index === 0 ? luck : 1 - luck) * RACE_MS);
      await this.act({ issue, action, by: `person ${index + 1}`, planVersion });
    });
    await Promise.all(races);
  }

  async act(intent: Omit<Act, 'at' | 'status'>): Promise<void> {
    const { issue, action, by, planVersion: plan_version } = intent;
    const body = {
      approve: { plan_version },
      reject: { plan_version, feedback: 'Think again.' },
      cancel: {},
    }[action];
    const id = await this.#ids.get(issue);
    await eventually(`an answer to the ${action} of ${issue}`, async () => {
      const at = Date.now();
      const answer = await this.#send(by, 'POST', `/workflows/${id}/${action}`, body);
      this.acts.push({ ...intent, at, status: answer?.status ?? null });
      return answer;
    });
  }

  /** Null if the replica or its database was away, in which case the request may have taken effect or not. */
  async #send(by: string, method: string, path: string, body?: object): Promise<Answer | null> {
    const urls = this.#site.urlsOf('api');
    const url = urls[this.#requests++ % urls.length] ?? '';
    const api = new Api(() => [url], { ...this.#site.headers, [ACTOR_HEADER]: encodeURIComponent(by) });
    const answer = await api.request(method, path, body).catch(() => null);
    return answer?.status === 503 ? null : answer;
  }
}
