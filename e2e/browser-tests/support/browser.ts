import { type Browser, type BrowserContextOptions, chromium } from 'playwright-core';
import { findChromium } from './chromium.js';

export const DESKTOP: BrowserContextOptions = { viewport: { width: 1360, height: 860 } };
export const PHONE: BrowserContextOptions = {
  viewport: { width: 390, height: 844 },
  isMobile: true,
  hasTouch: true,
};

const DISABLED_FEATURES = [
  // Each window would render the address bar's pop-ups ahead, which costs more than the console's own page.
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
  'WebUIOmniboxFullPopup',
  // This list replaces Playwright's, so it repeats those which that turns off.
  'AimEnabled',
  'AvoidCorsURLLoaderRestartOnRedirect',
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsFirstBalancedModeAutoEnable',
  'HttpsUpgrades',
  'LensOverlay',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PaintHolding',
  'PreconnectToSearch',
  'SuppressFullscreenFromUnfocusedView',
  'ThirdPartyStoragePartitioning',
];

export function launchChromium(...flags: string[]): Promise<Browser> {
  const executablePath = findChromium();
  if (!executablePath)
    throw new Error('There is no Chromium. Run `npm run install:chromium`, or set AMELIA_TEST_CHROMIUM.');
  // No name but the machine's own is looked up, so neither a page nor the browser reaches the outside.
  const args = [
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1',
    '--no-proxy-server',
    `--disable-features=${DISABLED_FEATURES.join()}`,
    ...flags,
  ];
  return chromium.launch({ executablePath, args });
}
