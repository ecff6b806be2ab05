import { type Charge, type EgressRefusal, type TokenCounts, VERSION } from '@amelia/contracts';
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import { BoundedLabel } from './bounded-label.ts';

const WAIT_SECONDS = [0.01, 0.05, 0.25, 1, 5, 15, 60, 300, 900, 3_600];
const JOB_SECONDS = [1, 5, 15, 60, 180, 600, 1_800, 3_600, 10_800];
const START_SECONDS = [0.1, 0.5, 1, 2, 3, 5, 10, 20, 40, 80, 160, 320];
const NAMED_HOSTS = 50;

export interface SettledCall {
  role: string;
  /** As the profile names it. The provider's own word for it is not ours to bound. */
  model: string;
  tokens: TokenCounts;
  charge: Charge;
}

/** What this process has done since it started. Each deed is counted by one process, so replicas add up. */
export class Metrics {
  readonly registry = new Registry();
  readonly #hosts = new BoundedLabel(NAMED_HOSTS);
  readonly #waits = this.#histogram('job_wait_seconds', 'From queued to claimed', WAIT_SECONDS);
  readonly #durations = this.#histogram('job_duration_seconds', 'From claimed to ended', JOB_SECONDS);
  readonly #starts = this.#histogram('sandbox_start_seconds', 'Until a new sandbox is ready', START_SECONDS);
  readonly #jobs = this.#counter('jobs_total', 'Jobs that ended', ['role', 'outcome']);
  readonly #poolHits = this.#counter('warm_pool_hits_total', 'Jobs that got a warm pod', []);
  readonly #poolMisses = this.#counter('warm_pool_misses_total', 'Jobs that got none', ['reason']);
  #poolSize: Gauge | undefined;
  readonly #refusals = this.#counter('refused_hosts_total', 'Refused requests of agents', ['host', 'kind']);
  readonly #calls = this.#counter('model_calls_total', 'Settled model calls', ['role', 'model']);
  readonly #tokens = this.#counter('tokens_total', 'Tokens of settled calls', ['role', 'model', 'kind']);
  readonly #cost = this.#counter('cost_usd_total', 'Cost of the calls that have a price', ['role', 'model']);
  readonly #unpriced = this.#counter('unpriced_calls_total', 'Calls of unknown cost', ['role', 'model']);

  constructor() {
    collectDefaultMetrics({ register: this.registry });
    const about = { name: 'amelia_build_info', help: 'Always 1', labelNames: ['version'] };
    new Gauge({ ...about, registers: [this.registry] }).set({ version: VERSION }, 1);
  }

  jobClaimed({ role, waitedSeconds }: { role: string; waitedSeconds: number }): void {
    this.#waits.observe({ role }, waitedSeconds);
  }

  jobFinished({ role, outcome, seconds }: { role: string; outcome: string; seconds: number }): void {
    this.#jobs.inc({ role, outcome });
    this.#durations.observe({ role }, seconds);
  }

  sandboxStarted({ role, seconds }: { role: string; seconds: number }): void {
    this.#starts.observe({ role }, seconds);
  }

  warmPodWanted(outcome: 'hit' | 'empty' | 'unsuited'): void {
    if (outcome === 'hit') this.#poolHits.inc();
    else this.#poolMisses.inc({ reason: outcome });
  }

  /** All workers see the same pool, so this is the one figure that does not add up. */
  warmPodsSeen(ready: number): void {
    const about = { name: 'amelia_warm_pool_pods', help: 'Warm pods that are ready for a job' };
    (this.#poolSize ??= new Gauge({ ...about, registers: [this.registry] })).set(ready);
  }

  hostRefused({ host, kind }: Pick<EgressRefusal, 'host' | 'kind'>): void {
    this.#refusals.inc({ host: this.#hosts.of(host.toLowerCase()), kind });
  }

  /** For the settlement that the ledger took, and not for its repeats. */
  callSettled({ role, model, tokens, charge: { cost_usd } }: SettledCall): void {
    const labels = { role, model };
    this.#calls.inc(labels);
    this.#tokens.inc({ ...labels, kind: 'input' }, tokens.input_tokens);
    this.#tokens.inc({ ...labels, kind: 'output' }, tokens.output_tokens);
    this.#tokens.inc({ ...labels, kind: 'cache_read' }, tokens.cache_read_tokens);
    this.#tokens.inc({ ...labels, kind: 'cache_creation' }, tokens.cache_creation_tokens);
    this.#unpriced.inc(labels, cost_usd === null ? 1 : 0);
    if (cost_usd !== null) this.#cost.inc(labels, Number(cost_usd));
  }

  #counter(name: string, help: string, labelNames: string[]): Counter {
    return new Counter({ name: `amelia_${name}`, help, labelNames, registers: [this.registry] });
  }

  #histogram(name: string, help: string, buckets: number[]): Histogram {
    const registers = [this.registry];
    return new Histogram({ name: `amelia_${name}`, help, buckets, labelNames: ['role'], registers });
  }
}
