import { z } from 'zod';

export const gitObjectIdSchema = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/);
