// Installs the browser that e2e/browser-tests drive, unless the machine has one.
import { findChromium } from '../e2e/browser-tests/support/chromium.js';
import { aptInstall } from './apt.js';

if (!findChromium()) {
  console.error("Installing Debian's Chromium.");
  try {
    aptInstall('chromium', 'fonts-liberation');
  } catch {
    console.error(
      'That failed. Install Chromium or Chrome yourself, or set AMELIA_TEST_CHROMIUM to its path.',
    );
    process.exit(1);
  }
}
