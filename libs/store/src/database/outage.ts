import { AmeliaError } from '@amelia/contracts';

export const DISK_FULL = '53100';
export const CANNOT_CONNECT_NOW = '57P03';

// Connection failures, exhausted resources, a shutdown, a lost race, an idle transaction that was ended.
const PASSING_SQL_STATES = /^(08|53|57P|40|25P03)/;
const NETWORK_ERRORS = /^(ECONN|EPIPE|ETIMEDOUT|EHOSTUNREACH|ENETUNREACH|ENOTFOUND|EAI_AGAIN)/;
const DRIVER_MESSAGES = /Connection terminated|not queryable|timeout exceeded when trying|already released/;

/** Whether the same request may well succeed a little later. It may also have succeeded already. */
export function isOutage(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  const code = 'code' in error ? String(error.code) : '';
  return PASSING_SQL_STATES.test(code) || NETWORK_ERRORS.test(code) || DRIVER_MESSAGES.test(error.message);
}

/** The outage that lasts until somebody frees space. */
export function isDatabaseFull(error: unknown): boolean {
  return error instanceof Error && 'code' in error && error.code === DISK_FULL;
}

/** PostgreSQL or Valkey could not be connected to. */
export class Unusable extends AmeliaError {
  constructor(
    readonly problem: string,
    remedy: string,
    /** False where waiting cannot help, as with a wrong password. */
    readonly mayPass: boolean,
  ) {
    super('UNAVAILABLE', `${problem} ${remedy}`);
  }
}
