import { expect, it } from 'vitest';
import { withPlainBuiltins } from './plain-builtins.js';

it("takes Node's modules by every form of import, and they work", async () => {
  const code = withPlainBuiltins(
    [
      'import path, { join as glue$1, sep } from "node:path";',
      'import os, * as system from "os";',
      'export default [path.basename(glue$1("a", "b")), sep, os.EOL === system.EOL];',
    ].join('\n'),
  );
  expect(code).not.toContain('import ');
  expect((await import(`data:text/javascript,${encodeURIComponent(code)}`)).default).toEqual([
    'b',
    '/',
    true,
  ]);
});

it('leaves packages alone, and text that only looks like an import', () => {
  const code = 'import pg from "pg";\nconst sample = `\nimport test from "node:test";\n`;';
  expect(withPlainBuiltins(code)).toBe(code);
});
