import js from '@eslint/js';
import nx from '@nx/eslint-plugin';
import { defineConfig } from 'eslint/config';
import reactHooks from 'eslint-plugin-react-hooks';
import ts from 'typescript-eslint';

const serverPackages = ['@nestjs/*', 'typeorm', 'pg', 'bullmq', 'ioredis', '@electric-sql/*'];

const boundaries = [
  { sourceTag: 'type:contracts', onlyDependOnLibsWithTags: [] },
  { sourceTag: 'type:lib', onlyDependOnLibsWithTags: ['type:contracts', 'type:lib'] },
  { sourceTag: 'type:app', onlyDependOnLibsWithTags: ['type:contracts', 'type:lib'] },
  { sourceTag: 'type:cli', onlyDependOnLibsWithTags: ['type:contracts', 'type:lib', 'type:app'] },
  // End-to-end tests know the product by its contracts alone.
  { sourceTag: 'type:e2e', onlyDependOnLibsWithTags: ['type:contracts', 'role:stand-in'] },
  // What runs beside an agent has no database and no Nest.
  {
    sourceTag: 'zone:sandbox',
    onlyDependOnLibsWithTags: ['zone:sandbox', 'zone:pure'],
    bannedExternalImports: serverPackages,
  },
  {
    sourceTag: 'zone:browser',
    onlyDependOnLibsWithTags: ['zone:pure'],
    bannedExternalImports: serverPackages,
  },
  {
    sourceTag: 'zone:pure',
    onlyDependOnLibsWithTags: ['zone:pure'],
    allowedExternalImports: ['zod', 'vitest', 'fast-check'],
  },
];

// The rules that need types are in .oxlintrc.json, since oxlint checks them several times as fast.
export default defineConfig(
  { ignores: ['dist', '.nx'] },
  js.configs.recommended,
  ts.configs.recommended,
  {
    plugins: { '@nx': /** @type {import('eslint').ESLint.Plugin} */ (/** @type {unknown} */ (nx)) },
    rules: {
      '@nx/enforce-module-boundaries': [
        'error',
        // The CLI loads the server's code only for the commands that need it.
        { depConstraints: boundaries, checkDynamicDependenciesExceptions: ['@amelia/*'] },
      ],
      '@typescript-eslint/no-unused-vars': [
        'error',
        { ignoreRestSiblings: true, ignoreUsingDeclarations: true, argsIgnorePattern: '^_' },
      ],
      eqeqeq: ['error', 'smart'],
      'no-undef': 'off',
    },
  },
  {
    files: ['**/*.{ts,tsx}'],
    ignores: ['**/*.test.ts'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-non-null-assertion': 'error',
    },
  },
  {
    // Here libraries meet the stand-ins and each other, with no server between them.
    files: ['e2e/client-tests/**'],
    rules: {
      '@nx/enforce-module-boundaries': [
        'error',
        {
          depConstraints: boundaries,
          allow: [
            '@amelia/agent',
            '@amelia/knowledge',
            '@amelia/proxy',
            '@amelia/store',
            '@amelia/store/testing',
            '@amelia/trackers',
            '@amelia/trajectory',
            '@amelia/workspace',
          ],
        },
      ],
    },
  },
  {
    // It times the product's own statements beside an exact scan, with no server in either.
    files: ['e2e/bench/library/**'],
    rules: {
      '@nx/enforce-module-boundaries': [
        'error',
        { depConstraints: boundaries, allow: ['@amelia/store/nearest'] },
      ],
    },
  },
  {
    files: ['libs/workflow/**', 'libs/contracts/**'],
    rules: { 'no-restricted-imports': ['error', { patterns: ['node:*'] }] },
  },
  {
    files: ['apps/console/src/**'],
    plugins: { 'react-hooks': { rules: reactHooks.rules } },
    rules: {
      'react-hooks/rules-of-hooks': 'error',
      'react-hooks/exhaustive-deps': 'error',
      // The index of the icons has ten thousand of them, and slows the build.
      'no-restricted-imports': ['error', { paths: ['@mui/icons-material'], patterns: ['node:*'] }],
    },
  },
  {
    files: ['**/*.test.ts'],
    rules: { '@typescript-eslint/no-explicit-any': 'off' },
  },
);
