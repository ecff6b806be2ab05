import { KNOWLEDGE_PATH, VERSION } from '@amelia/contracts';
import type { ServicePart } from '@amelia/service';
import { Trackers } from '@amelia/trackers';
import { BaseCache } from '@amelia/workspace';
import { type INestApplication, Module, type Type } from '@nestjs/common';
import { DocumentBuilder, SwaggerModule } from '@nestjs/swagger';
import { AccessModule } from './access/access.module.ts';
import { TrackerCallers } from './access/tracker-callers.ts';
import { ApiOptions } from './api-options.ts';
import { ProfilesController } from './configuration/profiles.controller.ts';
import { ServerController } from './configuration/server.controller.ts';
import { SettingsController } from './configuration/settings.controller.ts';
import { consolePages } from './console/console-pages.ts';
import { DoctorController } from './doctor/doctor.controller.ts';
import { Doctor } from './doctor/doctor.ts';
import { HomeController } from './home.controller.ts';
import { InboxController } from './inbox/inbox.controller.ts';
import { KnowledgeController } from './knowledge/knowledge.controller.ts';
import { QueryEmbeddings } from './knowledge/query-embeddings.ts';
import { InstallationGauges } from './metrics/installation-gauges.ts';
import { PlanHistory } from './plans/plan-history.ts';
import { PlansController } from './plans/plans.controller.ts';
import { QueuesController } from './queues/queues.controller.ts';
import { AgentReader } from './record/agent-reader.ts';
import { ArtifactsController } from './record/artifacts.controller.ts';
import { BasePruner } from './record/base-pruner.ts';
import { RecordPruner } from './record/record-pruner.ts';
import { RecordController } from './record/record.controller.ts';
import { StepReader } from './record/step-reader.ts';
import { TrajectoryController } from './record/trajectory.controller.ts';
import { WorkReader } from './record/work-reader.ts';
import { WorkController } from './record/work.controller.ts';
import { InquestStarter } from './reports/inquest-starter.ts';
import { LessonsController } from './reports/lessons.controller.ts';
import { ReportsController } from './reports/reports.controller.ts';
import { RepositoriesController } from './repositories/repositories.controller.ts';
import { ControlsController } from './runs/controls.controller.ts';
import { DirectStarter } from './runs/direct-starter.ts';
import { FollowedRuns } from './runs/followed-runs.ts';
import { RunPreparer } from './runs/run-preparer.ts';
import { RunReader } from './runs/run-reader.ts';
import { RunsController } from './runs/runs.controller.ts';
import { Bookkeeper } from './spending/bookkeeper.ts';
import { SpendingModule } from './spending/spending.module.ts';
import {
  beginHandlingWebhooks,
  WEBHOOK_CONTROLLERS,
  WEBHOOK_PATHS,
  WEBHOOK_PROVIDERS,
} from './webhooks/wiring.ts';
import { Folders } from './runs/folders.ts';
import { LongRunGate } from './runs/long-run-gate.ts';
import { Origins } from './runs/origins.ts';
import { Registration } from './runs/registration.ts';
import { ActionsController } from './workflows/actions.controller.ts';
import { ApprovalAnnouncer } from './workflows/approval-announcer.ts';
import { Decisions } from './workflows/decisions.ts';
import { IssueGate } from './workflows/issue-gate.ts';
import { Tasks } from './workflows/tasks.ts';
import { WorkflowForker } from './workflows/workflow-forker.ts';
import { WorkflowReader } from './workflows/workflow-reader.ts';
import { WorkflowStarter } from './workflows/workflow-starter.ts';
import { WorkflowsController } from './workflows/workflows.controller.ts';

@Module({
  imports: [AccessModule, SpendingModule],
  controllers: [
    HomeController,
    WorkflowsController,
    ActionsController,
    InboxController,
    PlansController,
    RunsController,
    ControlsController,
    RecordController,
    TrajectoryController,
    ArtifactsController,
    WorkController,
    ProfilesController,
    RepositoriesController,
    SettingsController,
    DoctorController,
    QueuesController,
    ServerController,
    KnowledgeController,
    ReportsController,
    LessonsController,
    ...WEBHOOK_CONTROLLERS,
  ],
  providers: [
    Folders,
    Origins,
    Tasks,
    IssueGate,
    BasePruner,
    RecordPruner,
    StepReader,
    AgentReader,
    RunPreparer,
    RunReader,
    DirectStarter,
    FollowedRuns,
    LongRunGate,
    InquestStarter,
    WorkflowForker,
    WorkflowReader,
    WorkReader,
    WorkflowStarter,
    Registration,
    Decisions,
    PlanHistory,
    TrackerCallers,
    ApprovalAnnouncer,
    Doctor,
    InstallationGauges,
    QueryEmbeddings,
    ...WEBHOOK_PROVIDERS,
  ],
})
class ApiModule {}

const CHORES: Type<{ begin(): void }>[] = [ApprovalAnnouncer, Bookkeeper, BasePruner, RecordPruner];

export function api(options: ApiOptions, bases: BaseCache, trackers: Trackers): ServicePart {
  const providers = [
    { provide: ApiOptions, useValue: options },
    { provide: BaseCache, useValue: bases },
    { provide: Trackers, useValue: trackers },
  ];
  return {
    module: { module: ApiModule, providers },
    signedPaths: WEBHOOK_PATHS,
    uploadPaths: [KNOWLEDGE_PATH],
    openPages: options.consoleFolder ? consolePages(options.consoleFolder) : undefined,
    prepare: serveDocs,
    begin(app) {
      for (const Chore of CHORES) app.get(Chore).begin();
      if (!options.isTemporary) beginHandlingWebhooks(app);
    },
  };
}

function serveDocs(app: INestApplication): void {
  const about = new DocumentBuilder()
    .setTitle('Amelia')
    .setDescription(
      'Turns issues into reviewed branches. Live events are on the WebSocket at /api/ws/events.',
    )
    .setVersion(VERSION)
    .addBearerAuth()
    .addSecurityRequirements('bearer')
    .build();
  SwaggerModule.setup('api/docs', app, () => SwaggerModule.createDocument(app, about), {
    customSiteTitle: 'Amelia API',
    // The default sends the document to an outside service for checking.
    swaggerOptions: { validatorUrl: null },
  });
}
