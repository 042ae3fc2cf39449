/** Starts Chromium or Firefox, headless and without any traffic of their own: from PATH, or as CHROMIUM and FIREFOX name them. */
import { execFileSync } from 'node:child_process';
import { type Browser, chromium, firefox } from 'playwright-core';

const onPath = (...names: string[]): string =>
  execFileSync('sh', ['-c', names.map((name) => `command -v ${name}`).join(' || ')], { encoding: 'utf8' }).trim();

/** Playwright's profile turns off updates, safe browsing and health reports. These are the rest. */
const QUIET_FIREFOX = {
  'app.normandy.enabled': false,
  'browser.region.network.url': '',
  'browser.topsites.contile.enabled': false,
  'dom.push.connection.enabled': false,
  'extensions.blocklist.enabled': false,
  'extensions.systemAddon.update.enabled': false,
  'network.captive-portal-service.enabled': false,
  'network.dns.disabled': true,
  'services.settings.server': 'data:,#remote-settings-dummy/v1',
  'toolkit.telemetry.enabled': false,
  'toolkit.telemetry.unified': false,
};

export const LAUNCHERS = {
  // Playwright's own flags turn off background networking, component updates, sync and metrics.
  Chromium: (): Promise<Browser> =>
    chromium.launch({
      executablePath: process.env.CHROMIUM ?? onPath('chromium'),
      args: ['--disable-gpu', '--disable-quic'],
    }),
  // This channel drives an ordinary Firefox, over WebDriver BiDi. Playwright 1.66 sends commands that ESR 153 lacks.
  Firefox: (downloadsPath: string): Promise<Browser> =>
    firefox.launch({
      downloadsPath,
      channel: 'moz-firefox',
      executablePath: process.env.FIREFOX ?? onPath('firefox-esr', 'firefox'),
      env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: '1' },
      firefoxUserPrefs: QUIET_FIREFOX,
    }),
};
