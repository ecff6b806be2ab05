import { defineConfig } from 'rolldown';
import { lazyFetchClasses } from './tools/bundle/lazy-fetch-classes.js';
import { licences } from './tools/bundle/licences.js';
import { plainBuiltins } from './tools/bundle/plain-builtins.js';

const plugins = [plainBuiltins, licences('dist/third-party-licences.txt')];

/** @type {import('rolldown').InputOptions} */
const common = { platform: 'node', moduleTypes: { '.md': 'text' }, plugins };

/** V8 reads, and keeps in memory, every comment of a bundle. */
const comments = { legal: true, annotation: false, jsdoc: false };

// ws tries these native helpers, and does without.
const wsHelpers = ['bufferutil', 'utf-8-validate'];

// Node takes longer to find and read a package's hundreds of files than to run them, so packages are bundled.
// These are not: they find files beside their own code, or are large and loaded only when they are needed.
const installed = [
  '@anthropic-ai/sandbox-runtime',
  '@daytona/sdk',
  '@electric-sql/pglite',
  '@electric-sql/pglite-pgvector',
  '@kubernetes/client-node',
  'dockerode',
  'google-auth-library',
  'msgpackr-extract',
  'unpdf',
];

// Nest asks for these only in set-ups other than Amelia's.
const absent = [
  '@fastify/static',
  '@nestjs/microservices',
  '@nestjs/platform-socket.io',
  'class-transformer',
  'class-validator',
];

const unbundled = [...wsHelpers, ...[...installed, ...absent].map((name) => new RegExp(`^${name}(/|$)`))];

const CLI = 'apps/cli/src/main.ts';

export default defineConfig([
  {
    ...common,
    input: {
      'database-thread': 'libs/store/src/embedded/database-thread.ts',
      'document-reader': 'libs/knowledge/src/documents/reader-process.ts',
    },
    external: unbundled,
    output: { comments, dir: 'dist', cleanDir: true, chunkFileNames: 'chunks/[name]-[hash].js' },
  },
  {
    // The runner needs nothing but Node, so that it can be copied into any sandbox.
    ...common,
    input: { runner: 'apps/runner/src/main.ts' },
    output: { comments, dir: 'dist', chunkFileNames: 'runner/[name]-[hash].js' },
  },
  {
    // One file, since it is all that a container or a cloud sandbox is given at first.
    ...common,
    input: 'apps/runner/src/relay/main.ts',
    external: wsHelpers,
    output: { comments, file: 'dist/amelia-relay.mjs', codeSplitting: false },
  },
  {
    ...common,
    input: { proxy: 'apps/proxy/src/passed-keys/main.ts' },
    external: wsHelpers,
    output: { comments, dir: 'dist', codeSplitting: false },
  },
  {
    ...common,
    input: { gateway: 'apps/proxy/src/gateway/main.ts' },
    output: { comments, dir: 'dist', codeSplitting: false },
  },
  {
    ...common,
    input: { sidecar: 'apps/proxy/src/sidecar/main.ts' },
    external: wsHelpers,
    output: { comments, dir: 'dist', chunkFileNames: 'sidecar/[name]-[hash].js' },
  },
  {
    // Last, since the launcher and `server --reload` take this file for a finished build.
    ...common,
    input: { cli: CLI },
    plugins: [...plugins, lazyFetchClasses],
    // msgpackr's native helper only speeds up reading, and BullMQ only writes with it.
    transform: { define: { 'process.env.MSGPACKR_NATIVE_ACCELERATION_DISABLED': '"true"' } },
    external: unbundled,
    output: {
      comments,
      dir: 'dist',
      keepNames: true,
      chunkFileNames: 'chunks/[name]-[hash].js',
      // What every command loads is one file. The entry stays apart: it awaits the chunks that import this one.
      codeSplitting: { groups: [{ name: 'core', tags: ['$initial'], test: (id) => !id.endsWith(CLI) }] },
    },
  },
]);
