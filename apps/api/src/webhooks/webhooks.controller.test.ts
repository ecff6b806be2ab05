import { TRACKER_KINDS } from '@amelia/contracts';
import { Arrivals } from '@amelia/store';
import { Trackers } from '@amelia/trackers';
import { NestFactory } from '@nestjs/core';
import { DocumentBuilder, SwaggerModule } from '@nestjs/swagger';
import { afterAll, expect, it } from 'vitest';
import { DeliveryDispatcher } from './delivery-dispatcher.ts';
import { webhooksControllerFor } from './webhooks.controller.ts';

const app = await NestFactory.create(
  {
    module: class Webhooks {},
    controllers: TRACKER_KINDS.map(webhooksControllerFor),
    providers: [
      { provide: Trackers, useValue: { find: (kind) => ({ receive: () => ({ key: `read by ${kind}` }) }) } },
      { provide: Arrivals, useValue: { store: async (delivery) => delivery } },
      { provide: DeliveryDispatcher, useValue: { wake: () => {} } },
    ],
  },
  { logger: false },
);
await app.listen(0, '127.0.0.1');
afterAll(() => app.close());

it.each(TRACKER_KINDS)('hands a webhook for %s to that tracker', async (kind) => {
  const response = await fetch(`${await app.getUrl()}/api/webhooks/${kind}`, { method: 'POST' });
  expect(response.status).toBe(202);
  expect(await response.json()).toEqual({ tracker: kind, key: `read by ${kind}` });
});

it('gives each route its own name and summary in OpenAPI', () => {
  expect(SwaggerModule.createDocument(app, new DocumentBuilder().build()).paths).toMatchObject({
    '/api/webhooks/github': {
      post: { operationId: 'WebhooksController_github', summary: 'Take a webhook that GitHub has signed' },
    },
    '/api/webhooks/jira': {
      post: { operationId: 'WebhooksController_jira', summary: 'Take a webhook that Jira has signed' },
    },
  });
});
