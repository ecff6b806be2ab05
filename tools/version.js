import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const IMAGE_TAG = /(?<=\bamelia(?:-toolchain|-cli-agents)?:)\d+\.\d+\.\d+(?:-[\w.]+)?/g;
const PACKAGE = /(?<="name": "amelia",\s+"version": ")[^"]+/g;

/** @type {[file: string, version: RegExp][]} */
const DECLARATIONS = [
  ['package.json', PACKAGE],
  ['package-lock.json', PACKAGE],
  ['libs/contracts/src/version.ts', /(?<=VERSION = ')[^']+/g],
  ['charts/amelia/Chart.yaml', /(?<=^version: ).+/gm],
  ['charts/amelia/Chart.yaml', /(?<=^appVersion: ).+/gm],
];

/**
 * Each version that a checkout states, with the files that state it.
 *
 * @param {string} root
 * @returns {Record<string, string[]>}
 */
export function statedVersions(root) {
  /** @type {Record<string, string[]>} */
  const stated = {};
  for (const [file, pattern] of placesIn(root)) {
    const found = readFileSync(join(root, file), 'utf8').match(pattern);
    for (const version of found ?? (pattern === IMAGE_TAG ? [] : ['none']))
      (stated[version] ??= []).push(file);
  }
  return stated;
}

/**
 * @param {string} root
 * @param {string} version
 */
export function writeVersion(root, version) {
  for (const [file, pattern] of placesIn(root)) {
    const text = readFileSync(join(root, file), 'utf8');
    if (text.match(pattern)) writeFileSync(join(root, file), text.replace(pattern, version));
  }
}

/**
 * @param {string} root
 * @returns {[file: string, version: RegExp][]}
 */
function placesIn(root) {
  const namingImages = ['docs', 'k8s'].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
      .filter((name) => /(\.md|\.yaml|Dockerfile)$/.test(name))
      .map((name) => join(folder, name)),
  );
  return [
    ...DECLARATIONS,
    ...namingImages.map((file) => /** @type {[string, RegExp]} */ ([file, IMAGE_TAG])),
  ];
}
