import type { AddressInfo } from 'node:net';
import { AmeliaError, isLoopback, LIMITS, messageOf, validationError } from '@amelia/contracts';
import { type Database, Settings } from '@amelia/store';
import { type DynamicModule, Module, StandardSchemaValidationPipe } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { NestExpressApplication } from '@nestjs/platform-express';
import type { RequestHandler } from 'express';
import { Access } from './access/access.ts';
import { admission, doorway } from './access/admission.ts';
import { RoleGuard } from './access/roles.ts';
import { HidePeopleFromVisitors } from './access/visitors.ts';
import { ErrorFilter } from './error-filter.ts';
import { HealthController } from './health.controller.ts';
import { Log } from './log.ts';
import { MetricsController } from './metrics/metrics.controller.ts';
import { Metrics } from './metrics/metrics.ts';
import { OpenSockets } from './open-sockets.ts';
import { RequestsInFlight } from './requests-in-flight.ts';
import { StoreModule } from './store.module.ts';

/** The api, the events service or a worker. One process can run any of them, or all. */
export interface ServicePart {
  module: DynamicModule;
  /** Paths whose bodies are signed, and so reach their routes as the bytes that were sent. */
  signedPaths?: string[];
  /** Paths whose bodies are files. */
  uploadPaths?: string[];
  /** Answers before anyone is asked for credentials, so it must serve nothing private. */
  openPages?: RequestHandler;
  prepare?(app: NestExpressApplication): void;
  /** Runs once the port is taken, so that a process which cannot start begins no work. */
  begin?(app: NestExpressApplication): Promise<void> | void;
}

export interface ServiceOptions {
  parts: ServicePart[];
  /** It need not be connected yet. */
  database: Database;
  access: Access;
  log: Log;
  /** As in a URL, where an IPv6 address has brackets. */
  host: string;
  /** 0 takes any free port. Without one, the server's setting counts. */
  port: number | undefined;
  /** In PEM. */
  tls?: { cert: string; key: string };
}

export interface RunningService {
  port: number;
  stop(): Promise<void>;
}

@Module({ controllers: [HealthController, MetricsController] })
class ServiceModule {}

export async function startService({
  parts,
  database,
  access,
  log,
  host,
  port,
  tls,
}: ServiceOptions): Promise<RunningService> {
  if (access.isOpen && !isLoopback(new URL(`http://${host}`)))
    throw new Error(`A service with no token must not listen on ${host}`);
  const shared = [
    { provide: Log, useValue: log },
    { provide: Access, useValue: access },
    Metrics,
    OpenSockets,
  ];
  const imports = [StoreModule.on(database), ...parts.map((part) => part.module)];
  const app = await NestFactory.create<NestExpressApplication>(
    { module: ServiceModule, global: true, imports, providers: shared, exports: shared },
    {
      logger: false,
      abortOnError: false,
      bodyParser: false,
      forceCloseConnections: true,
      httpsOptions: tls && { cert: tls.cert, key: tls.key },
    },
  );
  app.disable('x-powered-by');
  app.set('trust proxy', access.settings.AMELIA_TRUSTED_PROXIES);
  app.use(doorway(access), ...parts.flatMap((part) => part.openPages ?? []), admission(access));
  const keepBytes = (paths: string[], limit: number): unknown =>
    app.useBodyParser('raw', {
      limit,
      inflate: false,
      type: ({ url = '' }) => paths.includes(url.replace(/\/?(\?.*)?$/, '')),
    });
  keepBytes(
    parts.flatMap((part) => part.signedPaths ?? []),
    LIMITS.webhookBytes,
  );
  keepBytes(
    parts.flatMap((part) => part.uploadPaths ?? []),
    LIMITS.documentBytes,
  );
  // Whatever its declared type: a `plan_version` sent by a bare `curl -d` must not go unread.
  app.useBodyParser('json', { limit: LIMITS.requestBodyBytes, type: () => true });
  app.useGlobalGuards(new RoleGuard());
  app.useGlobalInterceptors(new HidePeopleFromVisitors());
  app.useGlobalPipes(new StandardSchemaValidationPipe({ exceptionFactory: validationError }));
  app.useGlobalFilters(new ErrorFilter(log));
  for (const part of parts) part.prepare?.(app);
  const requests = new RequestsInFlight(app.getHttpServer());

  try {
    await app.init();
    await listen(app, host, port ?? (await new Settings(database).get()).port);
    // The worker first, or on the embedded database its queues would wait behind the api's chores.
    for (const part of parts.toReversed()) await part.begin?.(app);
  } catch (error) {
    await app.close();
    throw error;
  }
  return {
    port: (app.getHttpServer().address() as AddressInfo).port,
    stop: () => requests.drain().then(() => app.close()),
  };
}

async function listen(app: NestExpressApplication, host: string, port: number): Promise<void> {
  await app.listen(port, host.replace(/[[\]]/g, '')).catch((error: unknown) => {
    throw whyNotListening(error, host, port);
  });
}

function whyNotListening(error: unknown, host: string, port: number): unknown {
  const { code, syscall } = error as NodeJS.ErrnoException;
  if (syscall === 'getaddrinfo' || (syscall === 'listen' && code === 'EADDRNOTAVAIL'))
    return new AmeliaError(
      'UNAVAILABLE',
      `${host} is no address of this machine. Choose another with --listen.`,
    );
  if (syscall !== 'listen') return error;
  const problem = code === 'EADDRINUSE' ? 'is in use' : `cannot be used (${messageOf(error)})`;
  return new AmeliaError('UNAVAILABLE', `Port ${port} ${problem}. Choose another with --port.`);
}
