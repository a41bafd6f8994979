// Loaded before a timed program: prints its peak resident memory, in KiB, as the last line of its output.
import { existsSync, readFileSync, writeSync } from 'node:fs';

const STATUS = '/proc/self/status';

process.on('exit', () => {
  // On Linux, maxRSS starts from that of the parent process.
  const peak = existsSync(STATUS)
    ? readFileSync(STATUS, 'utf8').match(/^VmHWM:\s*(\d+)/m)[1]
    : process.resourceUsage().maxRSS;
  writeSync(1, `\n${peak}`);
});
