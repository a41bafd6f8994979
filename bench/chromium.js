import { chromium } from 'playwright-core';
import { findProgram, whyNoProgram } from './find-program.js';

const CHROMIUM = { title: 'Chromium', variable: 'CHROMIUM', names: ['chromium', 'chromium-browser'] };
const OFFLINE_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
];

/** Gives WebGL2 on SwiftShader, whether or not the machine has a GPU. */
export const SWIFTSHADER_FLAGS = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'];

export const findChromium = () => findProgram(CHROMIUM);
export const whyNoChromium = () => whyNoProgram(CHROMIUM);

/** Starts a headless Chromium. Takes Playwright's launch options. */
export function launchChromium({ args = [], ...options } = {}) {
  return chromium.launch({ executablePath: findChromium(), args: [...OFFLINE_FLAGS, ...args], ...options });
}
