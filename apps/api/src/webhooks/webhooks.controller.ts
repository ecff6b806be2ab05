import {
  AmeliaError,
  type DeliveryReceived,
  deliveryReceivedSchema,
  TRACKER_FACTS,
  type TrackerKind,
  webhookPath,
} from '@amelia/contracts';
import { Documented, Public } from '@amelia/service';
import { Arrivals } from '@amelia/store';
import { Trackers } from '@amelia/trackers';
import { Controller, Post, Req, type Type } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import type { Request } from 'express';
import { DeliveryDispatcher } from './delivery-dispatcher.ts';

/** Each tracker has a route of its own, and so an operation of its own in OpenAPI. */
export function webhooksControllerFor(kind: TrackerKind): Type {
  @ApiTags('webhooks')
  @Controller(webhookPath(kind))
  class WebhooksController {
    constructor(
      private readonly trackers: Trackers,
      private readonly arrivals: Arrivals,
      private readonly dispatcher: DeliveryDispatcher,
    ) {}

    @Post()
    @Public()
    @Documented(`Take a webhook that ${TRACKER_FACTS[kind].name} has signed`, deliveryReceivedSchema, 202)
    @ApiOperation({ operationId: `WebhooksController_${kind}` })
    async receive(@Req() { body, headers }: Request): Promise<DeliveryReceived> {
      const tracker = this.trackers.find(kind);
      if (!tracker) {
        throw new AmeliaError(
          'UNAUTHORIZED',
          `No signature can be checked, since the server is not connected to this tracker. See docs/${kind}.md.`,
        );
      }
      const delivery = tracker.receive(Buffer.isBuffer(body) ? body : Buffer.alloc(0), headers);
      const received = await this.arrivals.store({ tracker: kind, ...delivery });
      this.dispatcher.wake();
      return received;
    }
  }
  return WebhooksController;
}
