// Gives the package, the images and the chart one new version: `npm run release:version -- 1.2.0`.
import { fileURLToPath } from 'node:url';
import { writeVersion } from './version.js';

// With no build metadata, since an image's tag cannot have a plus sign.
const VERSION = /^(0|[1-9]\d*)(\.(0|[1-9]\d*)){2}(-[a-z]+(\.[1-9]\d*)?)?$/;

const [version = ''] = process.argv.slice(2);
if (!VERSION.test(version)) {
  console.error('Give a version such as 1.2.0 or 1.2.0-rc.1: npm run release:version -- 1.2.0');
  process.exit(2);
}
writeVersion(fileURLToPath(new URL('..', import.meta.url)), version);
console.log(`The version is ${version}. Next: npm run release:keep`);
