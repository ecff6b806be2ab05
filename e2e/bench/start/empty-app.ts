// The baseline of `amelia dev`: an empty Nest app, which opens the same database with the same settings.
import { enableCompileCache } from 'node:module';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';

const { HOME = '', AMELIA_DATA_DIR = '', AMELIA_DATABASE_URL } = process.env;

async function openDatabase(): Promise<() => Promise<void>> {
  if (AMELIA_DATABASE_URL) {
    const client = new (await import('pg')).Client(AMELIA_DATABASE_URL);
    await client.connect();
    await client.query('SELECT FROM settings');
    return () => client.end();
  }
  const { PGlite } = await import('@electric-sql/pglite');
  const { vector } = await import('@electric-sql/pglite-pgvector');
  setFlagsFromString('--no-wasm-tier-up --no-wasm-dynamic-tiering --wasm-lazy-validation');
  const database = await PGlite.create({
    dataDir: join(AMELIA_DATA_DIR, 'database'),
    extensions: { vector },
    startParams: [...PGlite.defaultStartParams, '-c', 'shared_buffers=16MB'],
  });
  await database.query('SELECT FROM settings');
  return () => database.close();
}

enableCompileCache(join(HOME, 'empty-app-cache'));
const { Module } = await import('@nestjs/common');
const { NestFactory } = await import('@nestjs/core');

class EmptyModule {}
Module({})(EmptyModule);

const app = await NestFactory.create(EmptyModule, { logger: false });
await app.listen(0, '127.0.0.1');
const closeDatabase = await openDatabase();
process.once('SIGTERM', () => void closeDatabase().then(() => process.exit()));
console.log('ready');
