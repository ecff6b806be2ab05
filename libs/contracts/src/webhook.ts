import { z } from 'zod';
import { trackerKindSchema } from './tracker-kinds.ts';

export const DELIVERY_STATUSES = ['waiting', 'acted', 'ignored', 'refused', 'failed'] as const;
export const deliveryStatusSchema = z.enum(DELIVERY_STATUSES);
export type DeliveryStatus = z.infer<typeof deliveryStatusSchema>;

export const deliveryIdSchema = z.string().regex(/^\d{1,18}$/, 'give the id of a delivery');

export const deliveryReceivedSchema = z.object({
  id: deliveryIdSchema,
  duplicate: z.boolean().describe('Whether it had arrived before'),
});
export type DeliveryReceived = z.infer<typeof deliveryReceivedSchema>;

export const deliverySummarySchema = z.object({
  id: deliveryIdSchema,
  tracker: trackerKindSchema,
  key: z.string().describe("The tracker's own id for it, or what stands in for one"),
  event: z.string(),
  source: z.enum(['webhook', 'sweep']),
  received_at: z.iso.datetime(),
  repeats: z.int().describe('How often the tracker has sent it again'),
  status: deliveryStatusSchema,
  reason: z.string().nullable().describe('Why it did or did not start work. Null until it is looked at'),
  workflow_id: z.uuid().nullable(),
  handled_at: z.iso.datetime().nullable(),
});
export type DeliverySummary = z.infer<typeof deliverySummarySchema>;

export const deliveryDetailSchema = deliverySummarySchema.extend({ payload: z.unknown() });
export type DeliveryDetail = z.infer<typeof deliveryDetailSchema>;

export const deliveryQuerySchema = z.object({
  tracker: trackerKindSchema.optional(),
  status: deliveryStatusSchema.optional(),
  workflow_id: z.guid().optional(),
  limit: z.coerce.number().int().min(1).max(1_000).default(50),
  cursor: deliveryIdSchema.optional().describe('From the previous page'),
});
export type DeliveryQuery = z.infer<typeof deliveryQuerySchema>;

export const deliveryPageSchema = z.object({
  deliveries: z.array(deliverySummarySchema).describe('Newest first'),
  cursor: z.string().nullable().describe('Null on the last page'),
});
export type DeliveryPage = z.infer<typeof deliveryPageSchema>;
