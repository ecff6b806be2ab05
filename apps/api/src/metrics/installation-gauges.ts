import { statusSchema } from '@amelia/contracts';
import { Metrics, within } from '@amelia/service';
import { type Census, Database, OUTSIDE_SERVICES, takeCensus, WORKER_ROLES } from '@amelia/store';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Gauge } from 'prom-client';

const PATIENCE_SECONDS = 4;
const QUEUES = [...WORKER_ROLES, 'delivery'];

/** The state of the whole installation, read at each scrape. Every api replica reports the same figures. */
@Injectable()
export class InstallationGauges implements OnModuleInit {
  #reading: Promise<Census> | undefined;

  constructor(
    private readonly database: Database,
    private readonly metrics: Metrics,
  ) {}

  onModuleInit(): void {
    this.#gauge('database_up', 'Whether the database could be read', [], (gauge, census) =>
      gauge.set(census ? 1 : 0),
    );
    this.#gauge('workflows', 'Workflows on record', ['status'], (gauge, census) => {
      if (!census) return;
      for (const status of statusSchema.options) gauge.set({ status }, 0);
      for (const { status, count } of census.workflows) gauge.inc({ status }, count);
    });
    this.#queueGauge('queue_depth', 'Jobs that wait for a worker', 'waiting');
    this.#queueGauge('queue_oldest_wait_seconds', 'The longest wait among them', 'longestWaitSeconds');
    this.#queueGauge('jobs_running', 'Jobs that a worker holds', 'running');
    this.#gauge(
      'posts_delayed',
      'Comments and alerts that are being tried again',
      ['service'],
      (gauge, census) => {
        if (!census) return;
        for (const service of OUTSIDE_SERVICES) gauge.set({ service }, 0);
        for (const { service, count } of census.delayedPosts) gauge.set({ service }, count);
      },
    );
  }

  #queueGauge(name: string, help: string, figure: 'waiting' | 'running' | 'longestWaitSeconds'): void {
    this.#gauge(name, help, ['role'], (gauge, census) => {
      if (!census) return;
      for (const role of QUEUES) gauge.set({ role }, 0);
      for (const row of census.queues) gauge.set({ role: row.queue }, row[figure]);
    });
  }

  /** Without the database a figure is left out, since a zero would scale workers down and end alerts. */
  #gauge(
    name: string,
    help: string,
    labelNames: string[],
    fill: (gauge: Gauge, census: Census | null) => void,
  ): void {
    const gauge: Gauge = new Gauge({
      name: `amelia_${name}`,
      help,
      labelNames,
      registers: [this.metrics.registry],
      collect: async () => {
        const census = await this.#census();
        gauge.reset();
        fill(gauge, census);
      },
    });
  }

  /** All gauges of a scrape, and scrapes that overlap, share one reading. */
  #census(): Promise<Census | null> {
    this.#reading ??= within(PATIENCE_SECONDS, takeCensus(this.database)).finally(
      () => (this.#reading = undefined),
    );
    return this.#reading.catch(() => null);
  }
}
