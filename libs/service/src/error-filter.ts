import { AmeliaError, type ErrorBody, HTTP_STATUS_BY_CODE, LIMITS, messageOf } from '@amelia/contracts';
import { isDatabaseFull, isOutage, RunNotFound } from '@amelia/store';
import { type ArgumentsHost, Catch, type ExceptionFilter } from '@nestjs/common';
import type { Request, Response } from 'express';
import { errorFields, Log } from './log.ts';

export function errorBody({ code, message, details }: AmeliaError): ErrorBody {
  return { code, error: message, details };
}

/** Gives every failure the API's one error format. */
@Catch()
export class ErrorFilter implements ExceptionFilter {
  constructor(private readonly log: Log) {}

  catch(thrown: unknown, host: ArgumentsHost): void {
    const error = explained(thrown, host.switchToHttp().getRequest<Request>().path);
    if (error.code === 'INTERNAL_ERROR') this.log.error(errorFields(thrown), 'A request failed');
    const response = host.switchToHttp().getResponse<Response>();
    if (error.code === 'UNAUTHORIZED') response.setHeader('WWW-Authenticate', 'Bearer');
    response.status(HTTP_STATUS_BY_CODE[error.code]).json(errorBody(error));
  }
}

function explained(error: unknown, path: string): AmeliaError {
  if (error instanceof RunNotFound && path.startsWith('/api/runs/'))
    return new AmeliaError('NOT_FOUND', 'Run not found', error.details);
  if (error instanceof AmeliaError) return error;
  if (isDatabaseFull(error))
    return new AmeliaError('UNAVAILABLE', "The database's disk is full. Free some space, and try again.");
  if (error instanceof Error && 'code' in error && error.code === 'ENOSPC')
    return new AmeliaError('UNAVAILABLE', "The server's disk is full. Free some space, and try again.");
  if (isOutage(error))
    return new AmeliaError('UNAVAILABLE', 'The database cannot be reached. Try again shortly.');

  // Nest's and the body parser's own refusals.
  const status = error instanceof Error && 'status' in error ? Number(error.status) : 500;
  if (status === 404)
    return new AmeliaError('NOT_FOUND', 'There is no such route. They are listed at /api/docs.');
  if (status === 413) {
    const { limit = LIMITS.requestBodyBytes } = (error as { cause?: { limit?: number } }).cause ?? {};
    return new AmeliaError('PAYLOAD_TOO_LARGE', `The body is over ${limit} bytes. Send less.`);
  }
  if (status < 500) {
    return new AmeliaError(
      'VALIDATION_ERROR',
      `The request cannot be read (${messageOf(error)}). Send valid JSON.`,
    );
  }
  return new AmeliaError(
    'INTERNAL_ERROR',
    "Something went wrong in the server. The cause is in the server's log.",
  );
}
