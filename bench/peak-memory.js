import { existsSync, readFileSync } from 'node:fs';

const STATUS = '/proc/self/status';

/** The most memory that this process has had resident, in KiB. */
export function peakMemory() {
  // On Linux, maxRSS starts from that of the parent process.
  return existsSync(STATUS)
    ? Number(readFileSync(STATUS, 'utf8').match(/^VmHWM:\s*(\d+)/m)[1])
    : process.resourceUsage().maxRSS;
}
