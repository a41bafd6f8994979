import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser'];
const OFFLINE_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
];

/** Gives WebGL2 on SwiftShader, whether or not the machine has a GPU. */
export const SWIFTSHADER_FLAGS = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'];

/** The path of the Chromium named by $CHROMIUM, or else of the one on PATH. Undefined if there is none. */
export function findChromium() {
  const { CHROMIUM, PATH = '' } = process.env;
  const onPath = (name) => PATH.split(delimiter).map((folder) => join(folder, name));
  return (CHROMIUM ? [CHROMIUM, ...onPath(CHROMIUM)] : NAMES.flatMap(onPath)).find(existsSync);
}

/** Why Chromium cannot be used, or undefined if it can. */
export function whyNoChromium() {
  if (findChromium()) return undefined;
  const { CHROMIUM } = process.env;
  return CHROMIUM ? `$CHROMIUM is ${CHROMIUM}, which does not exist` : 'Chromium is not on PATH or in $CHROMIUM';
}

/** Starts a headless Chromium. Takes Playwright's launch options. */
export function launchChromium({ args = [], ...options } = {}) {
  return chromium.launch({ executablePath: findChromium(), args: [...OFFLINE_FLAGS, ...args], ...options });
}
