import { z } from 'zod';

export const HTTP_STATUS_BY_CODE = {
  INVALID_WORKTREE: 400,
  INVALID_REPOSITORY: 400,
  VALIDATION_ERROR: 400,
  UNAUTHORIZED: 401,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  WORKFLOW_CONFLICT: 409,
  PROFILE_EXISTS: 409,
  REPOSITORY_EXISTS: 409,
  PAYLOAD_TOO_LARGE: 413,
  INVALID_STATE: 422,
  CONCURRENCY_LIMIT: 429,
  INTERNAL_ERROR: 500,
  UNAVAILABLE: 503,
} as const;
export type ErrorCode = keyof typeof HTTP_STATUS_BY_CODE;

export const errorBodySchema = z.object({
  code: z.enum(Object.keys(HTTP_STATUS_BY_CODE) as ErrorCode[]),
  error: z.string(),
  details: z.record(z.string(), z.unknown()),
});
export type ErrorBody = z.infer<typeof errorBodySchema>;

/** A failure that a person can act on. Its message is one line that names the cause and the way out. */
export class AmeliaError extends Error {
  readonly code: ErrorCode;
  readonly details: Record<string, unknown>;

  constructor(code: ErrorCode, message: string, details: Record<string, unknown> = {}) {
    super(message);
    this.code = code;
    this.details = details;
  }
}

/** A job was cancelled, or is another worker's by now. Any other FORBIDDEN, such as GitHub's, is the job's failure. */
export class Revocation extends AmeliaError {
  constructor(message: string) {
    super('FORBIDDEN', message);
  }
}

interface SchemaIssue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[];
}

const ISSUES_SHOWN = 5;

export function validationError(issues: readonly SchemaIssue[]): AmeliaError {
  const errors = issues.slice(0, ISSUES_SHOWN).map(({ path = [], message }) => ({
    field: path.map((part) => String(typeof part === 'object' ? part.key : part)).join('.'),
    message,
  }));
  const line = errors.map(({ field, message }) => (field ? `${field}: ${message}` : message)).join('; ');
  return new AmeliaError('VALIDATION_ERROR', line, { errors });
}

export function parseOrRefuse<T>(schema: z.ZodType<T>, input: unknown, options?: { jitless: boolean }): T {
  const parsed = schema.safeParse(input, options);
  if (!parsed.success) throw validationError(parsed.error.issues);
  return parsed.data;
}

export function messageOf(error: unknown): string {
  if (error instanceof AggregateError && !error.message) return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}
