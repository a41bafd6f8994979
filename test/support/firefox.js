import { launch } from 'puppeteer-core';
import { findProgram, whyNoProgram } from '../../bench/find-program.js';

const FIREFOX = { title: 'Firefox', variable: 'FIREFOX', names: ['firefox-esr', 'firefox'] };

/** Puppeteer's profile already turns off updates, telemetry and safe browsing. */
const OFFLINE_PREFERENCES = {
  'app.normandy.enabled': false,
  'browser.region.network.url': '',
  'browser.region.update.enabled': false,
  'dom.push.connection.enabled': false,
  'extensions.blocklist.enabled': false,
  'extensions.systemAddon.update.enabled': false,
  'network.captive-portal-service.enabled': false,
  'network.trr.mode': 5,
  'services.settings.server': 'data:,#remote-settings-dummy/v1',
  // Tests name their servers by address, so whatever else Firefox would call is never found.
  'network.dns.disabled': true,
  'network.proxy.type': 0,
};

export const whyNoFirefox = () => whyNoProgram(FIREFOX);

/** Starts a stock Firefox, headless, with reduced motion and no WebGL. Playwright needs a build of its own. */
export function launchFirefox() {
  return launch({
    browser: 'firefox',
    executablePath: findProgram(FIREFOX),
    extraPrefsFirefox: { ...OFFLINE_PREFERENCES, 'webgl.disabled': true, 'ui.prefersReducedMotion': 1 },
    // The test's own time limit ends a hang.
    timeout: 0,
    // Without this, a release of Firefox ignores `services.settings.server`.
    env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: '1' },
  });
}
