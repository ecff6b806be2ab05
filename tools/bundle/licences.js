import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^[^\0]*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;
const NOTICE = /^(licen[cs]e|copying|notice)/i;

/**
 * Keeps in `file` the licences of all packages with code in any of the bundles that share this plugin.
 *
 * @param {string} file
 * @returns {import('rolldown').Plugin}
 */
export function licences(file) {
  /** @type {Set<string>} */
  const folders = new Set();
  return {
    name: 'licences',
    writeBundle(_, bundle) {
      const modules = Object.values(bundle).flatMap((part) => (part.type === 'chunk' ? part.moduleIds : []));
      for (const [folder] of modules.map((id) => PACKAGE_FOLDER.exec(id) ?? []))
        if (folder) folders.add(folder);
      writeFileSync(file, [...new Set([...folders].map(noticeOf))].sort().join(`\n\n${'-'.repeat(80)}\n\n`));
    },
  };
}

/** @param {string} folder */
function noticeOf(folder) {
  /** @param {string} name */
  const read = (name) => readFileSync(join(folder, name), 'utf8').trim();
  /** @type {unknown} */
  const manifest = JSON.parse(read('package.json'));
  const { name, version, license = 'see below' } = /** @type {Record<string, string>} */ (manifest);
  const files = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => entry.name);
  const notices = files.filter((file) => NOTICE.test(file)).map(read);
  // Some keep their licence at the end of the README.
  const inReadme = files
    .filter((file) => /^readme/i.test(file))
    .flatMap((file) => /^(#+ )?licen[cs]e\b[^]*/im.exec(read(file))?.[0] ?? []);
  return [`${name} ${version} (${license})`, ...(notices.length > 0 ? notices : inReadme)].join('\n\n');
}
