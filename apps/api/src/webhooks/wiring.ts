import { TRACKER_KINDS, webhookPath } from '@amelia/contracts';
import type { INestApplication } from '@nestjs/common';
import { DeliveriesController } from './deliveries.controller.ts';
import { DeliveryDispatcher } from './delivery-dispatcher.ts';
import { FollowUps } from './follow-ups.ts';
import { Happenings } from './happenings.ts';
import { Homes } from './homes.ts';
import { IssueChanges } from './issue-changes.ts';
import { IssueWorkflows } from './issue-workflows.ts';
import { Refusals } from './refusals.ts';
import { Sweeper } from './sweeper.ts';
import { ThreadCommands } from './thread-commands.ts';
import { Triggers } from './triggers.ts';
import { webhooksControllerFor } from './webhooks.controller.ts';

export const WEBHOOK_PATHS = TRACKER_KINDS.map(webhookPath);

export const WEBHOOK_CONTROLLERS = [...TRACKER_KINDS.map(webhooksControllerFor), DeliveriesController];

export const WEBHOOK_PROVIDERS = [
  DeliveryDispatcher,
  Sweeper,
  Happenings,
  Homes,
  IssueWorkflows,
  Refusals,
  Triggers,
  ThreadCommands,
  IssueChanges,
  FollowUps,
];

export function beginHandlingWebhooks(app: INestApplication): void {
  app.get(DeliveryDispatcher).begin();
  app.get(Sweeper).begin();
}
