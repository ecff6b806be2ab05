import { messageOf } from '@amelia/contracts';
import { Unusable } from '../database/outage.ts';

const PATIENCE_MS = 5_000;

/** Fails at once on a wrong address, where BullMQ would try for ever. */
export async function checkRedis(url: string): Promise<void> {
  const { Redis } = await import('ioredis');
  const limits = { retryStrategy: null, connectTimeout: PATIENCE_MS, commandTimeout: PATIENCE_MS };
  const redis = new Redis(url, { lazyConnect: true, ...limits });
  let cause: unknown;
  redis.on('error', (error) => (cause ??= error));
  try {
    await redis.connect();
    await redis.ping();
  } catch (error) {
    cause ??= error;
    throw new Unusable(
      `Valkey or Redis cannot be reached (${messageOf(cause)}).`,
      'Check AMELIA_REDIS_URL, and that the server is running.',
      // It is there, and has said no.
      !/^(WRONGPASS|NOAUTH|NOPERM|ERR)\b/.test(messageOf(cause)),
    );
  } finally {
    redis.disconnect();
  }
}
