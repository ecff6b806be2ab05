import { Metrics } from '@amelia/service';
import {
  Artifacts,
  Briefings,
  Checkpoints,
  Events,
  GivenPrices,
  Journal,
  JournalGaps,
  Leases,
  Ledger,
  Messages,
  PreparedCheckouts,
  Reservations,
  Titles,
  Workflows,
} from '@amelia/store';
import { Injectable } from '@nestjs/common';
import { JobKnowledge } from '../knowledge/job-knowledge.ts';
import { JobRecords } from '../record/job-records.ts';
import { GoogleTokens } from '../vertex/google-tokens.ts';
import { WorkerOptions } from '../worker-options.ts';
import type { AgentWork } from './agent-work.ts';
import { JobPreparation } from './job-preparation.ts';
import { type FixedSpec, StoredJobHost } from './stored-job-host.ts';

@Injectable()
export class JobHosts {
  readonly #googleTokens: GoogleTokens;

  constructor(
    private readonly journal: Journal,
    private readonly gaps: JournalGaps,
    private readonly checkpoints: Checkpoints,
    private readonly artifacts: Artifacts,
    private readonly prepared: PreparedCheckouts,
    private readonly briefings: Briefings,
    private readonly ledger: Ledger,
    private readonly reservations: Reservations,
    private readonly givenPrices: GivenPrices,
    private readonly leases: Leases,
    private readonly events: Events,
    private readonly workflows: Workflows,
    private readonly messages: Messages,
    private readonly titles: Titles,
    private readonly knowledge: JobKnowledge,
    private readonly records: JobRecords,
    private readonly options: WorkerOptions,
    private readonly metrics: Metrics,
  ) {
    this.#googleTokens = new GoogleTokens(options.environment);
  }

  async open(work: AgentWork, usesVertex: boolean, spec: FixedSpec): Promise<StoredJobHost> {
    const { journal, checkpoints, ledger, leases, events, workflows, messages, metrics } = this;
    const stores = {
      journal,
      checkpoints,
      ledger,
      leases,
      events,
      workflows,
      messages,
      metrics,
      artifacts: this.artifacts,
      preparation: JobPreparation.of(
        this.prepared,
        work,
        this.options.environment.AMELIA_KUBERNETES?.defaults.image,
      ),
      gaps: this.gaps,
      briefings: this.briefings,
      knowledge: this.knowledge,
      googleTokens: usesVertex ? this.#googleTokens : null,
      titles: this.titles,
      records: this.records,
      reservations: this.reservations,
      prices: this.options.prices,
      givenPrices: await this.givenPrices.list(),
    };
    const library = (await this.knowledge.isOpenTo(work)) && {
      knowledge: true,
      lessons: await this.knowledge.lessonsFor(work),
    };
    return new StoredJobHost(stores, work, { ...spec, ...library }, await journal.length(work.job.id));
  }
}
