import { globSync, readFileSync } from 'node:fs';
import { defaultExclude, defineConfig, type Plugin } from 'vitest/config';

/** Prompts are Markdown files, which the bundle imports as text. */
const markdownAsText: Plugin = {
  name: 'markdown-as-text',
  transform: (text, id) => (id.endsWith('.md') ? `export default ${JSON.stringify(text)};` : null),
};

// Beside the end-to-end tests, which run on either set-up: those that need real servers, or those that need no database.
const ownTests = process.env.AMELIA_E2E_SETUP === 'servers' ? 'e2e/server-tests' : 'e2e/client-tests';

// Only where asked for, since a bare `vitest` must not install anything on whatever cluster is at hand.
const clusterTests = process.argv.includes('cluster') ? ['e2e/cluster-tests/**/*.test.ts'] : [];

const UNIT_TESTS = '{apps,libs,tools,e2e/scripted-model}/**/*.test.ts';

// Most unit tests take less time than loading their modules, so their files share a process. These get one each:
// the folders whose tests start programs or change whom the process trusts, and each file that alters or weighs it.
const NEEDS_OWN_PROCESS =
  /\bvi\.(mock|doMock|spyOn|stub|useFakeTimers|setSystemTime)|memoryUsage|configureGlobal/;
const isolatedTests = [
  '{apps/{proxy,runner},libs/{sandbox,workspace},tools}/**/*.test.ts',
  ...globSync(UNIT_TESTS, { cwd: import.meta.dirname, exclude: ['**/node_modules'] }).filter((file) =>
    NEEDS_OWN_PROCESS.test(readFileSync(new URL(file, import.meta.url), 'utf8')),
  ),
];

export default defineConfig({
  plugins: [markdownAsText],
  test: {
    // CI keeps both its cores busy with two suites, which makes a test several times as slow.
    testTimeout: 300_000,
    hookTimeout: 300_000,
    maxWorkers: 2,
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: [UNIT_TESTS],
          exclude: [...defaultExclude, ...isolatedTests],
          isolate: false,
        },
      },
      {
        extends: true,
        test: { name: 'unit-isolated', include: isolatedTests },
      },
      {
        extends: true,
        test: {
          name: 'e2e',
          include: ['e2e/tests/**/*.test.ts', `${ownTests}/**/*.test.ts`],
          globalSetup: 'e2e/support/global-setup.ts',
        },
      },
      {
        extends: true,
        test: {
          name: 'browser',
          include: ['e2e/browser-tests/**/*.test.ts'],
          globalSetup: 'e2e/support/global-setup.ts',
          expect: { poll: { timeout: 120_000 } },
        },
      },
      {
        extends: true,
        test: {
          name: 'clis',
          include: ['e2e/{cli-agent-tests,guide-tests}/**/*.test.ts'],
          globalSetup: 'e2e/support/global-setup.ts',
        },
      },
      {
        extends: true,
        test: {
          name: 'sandboxes',
          include: ['e2e/sandbox-tests/**/*.test.ts'],
          globalSetup: 'e2e/support/global-setup.ts',
        },
      },
      {
        extends: true,
        test: {
          name: 'release',
          include: ['e2e/release-tests/**/*.test.ts'],
          globalSetup: 'e2e/support/global-setup.ts',
        },
      },
      {
        extends: true,
        test: {
          name: 'cluster',
          include: clusterTests,
          // The files share one cluster, and one release in it.
          fileParallelism: false,
          hookTimeout: 600_000,
        },
      },
    ],
  },
});
