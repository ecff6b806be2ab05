import { defineConfig } from 'rolldown';
import { plainBuiltins } from './tools/bundle/plain-builtins.js';

/** @type {import('rolldown').InputOptions} */
const common = { platform: 'node', moduleTypes: { '.md': 'text' }, plugins: [plainBuiltins] };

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

export default defineConfig([
  {
    ...common,
    input: {
      cli: 'apps/cli/src/main.ts',
      'database-thread': 'libs/store/src/embedded/database-thread.ts',
      'document-reader': 'libs/knowledge/src/documents/reader-process.ts',
    },
    external: [...wsHelpers, ...[...installed, ...absent].map((name) => new RegExp(`^${name}(/|$)`))],
    output: { dir: 'dist', cleanDir: true, keepNames: true, chunkFileNames: 'chunks/[name]-[hash].js' },
  },
  {
    // The runner needs nothing but Node, so that it can be copied into any sandbox.
    ...common,
    input: { runner: 'apps/runner/src/main.ts' },
    output: { dir: 'dist', chunkFileNames: 'runner/[name]-[hash].js' },
  },
  {
    // One file, since it is all that a container or a cloud sandbox is given at first.
    ...common,
    input: 'apps/runner/src/relay/main.ts',
    external: wsHelpers,
    output: { file: 'dist/amelia-relay.mjs', codeSplitting: false },
  },
  {
    ...common,
    input: { proxy: 'apps/proxy/src/passed-keys/main.ts' },
    external: wsHelpers,
    output: { dir: 'dist', codeSplitting: false },
  },
  {
    ...common,
    input: { gateway: 'apps/proxy/src/gateway/main.ts' },
    output: { dir: 'dist', codeSplitting: false },
  },
  {
    ...common,
    input: { sidecar: 'apps/proxy/src/sidecar/main.ts' },
    external: wsHelpers,
    output: { dir: 'dist', chunkFileNames: 'sidecar/[name]-[hash].js' },
  },
]);
