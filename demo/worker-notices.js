// Vite lists the licences of the page's packages, but not of those that only a worker imports.
import { appendFileSync, readdirSync, readFileSync } from 'node:fs';

const folders = new Set();

/** A plugin for the workers' builds. */
export const findWorkerPackages = {
  name: 'find-worker-packages',
  renderChunk(_, { moduleIds }) {
    for (const id of moduleIds) {
      const folder = id.match(/^[^\0]*\/node_modules\/(@[^/]+\/)?[^/]+/)?.[0];
      if (folder) folders.add(folder);
    }
  },
};

/** A plugin for the page's build. */
export const addWorkerNotices = {
  name: 'add-worker-notices',
  writeBundle({ dir }) {
    const notices = `${dir}/THIRD-PARTY-NOTICES.md`;
    const listed = readFileSync(notices, 'utf8');
    for (const folder of [...folders].sort()) {
      const read = (file) => readFileSync(`${folder}/${file}`, 'utf8');
      const { name, version, license } = JSON.parse(read('package.json'));
      if (listed.includes(`## ${name} - ${version}`)) continue;
      const texts = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
      appendFileSync(notices, `\n## ${name} - ${version} (${license})\n\n${texts.map(read).join('\n')}`);
    }
  },
};
