// `--chart`: the ratios of a run as a bar chart, in colours that read on both white and black.

const WIDTH = 640;
const [LEFT, RIGHT, TOP] = [120, 50, 52];
const [BAR, ROW_GAP, GROUP_GAP] = [13, 6, 12];
const INK = '#777f89';
const COLORS = ['#3b82d6', '#d9822b'];

const text = (x, y, words, attributes = '') => `<text x="${x.toFixed(1)}" y="${y}"${attributes}>${words}</text>`;
const box = (x, y, width, height, fill) =>
  `<rect x="${x}" y="${y}" width="${width.toFixed(1)}" height="${height}" rx="2" fill="${fill}"/>`;

/** Takes the runs of main.js, each of which becomes a series of bars, and the peers that ran in them. */
export function drawChart(runs, peers) {
  const rows = Object.entries(runs[0].groups).flatMap(([group, { names }]) => [
    ...names.map((name) => ({ label: name, ratios: runs.map((run) => run.workloads[name].ratio) })),
    { label: 'geometric mean', isMean: true, ratios: runs.map((run) => run.groups[group].geometricMean.ratio) },
  ]);
  const unit = (WIDTH - LEFT - RIGHT) / Math.max(1, ...rows.flatMap(({ ratios }) => ratios));
  const peerNames = peers.map((peer) => peer.title).join(' and ');
  const title = `Speed of rastra, as a multiple of ${peers.length > 1 ? 'the faster of ' : ''}${peerNames}`;
  const shapes = [text(0, 14, title, ' font-size="14" font-weight="600"')];
  runs.forEach(({ threads }, series) => {
    const x = LEFT + 110 * series;
    shapes.push(box(x, 28, 10, 10, COLORS[series]), text(x + 15, 37, threads === 'all' ? 'all cores' : 'one thread'));
  });

  const labels = [];
  let y = TOP;
  for (const { label, isMean, ratios } of rows) {
    const weight = isMean ? ' font-weight="700"' : '';
    labels.push(text(LEFT - 8, y + (BAR * ratios.length) / 2 + 3, label, ` text-anchor="end"${weight}`));
    ratios.forEach((ratio, series) => {
      shapes.push(box(LEFT, y, ratio * unit, BAR - 1, COLORS[series]));
      labels.push(text(LEFT + Math.max(ratio, 1) * unit + 5, y + BAR - 3, `${ratio.toFixed(1)}×`, weight));
      y += BAR;
    });
    y += ROW_GAP + (isMean ? GROUP_GAP : 0);
  }
  const parity = LEFT + unit;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" viewBox="0 0 ${WIDTH} ${y + 4}" role="img" font-family="system-ui, sans-serif" font-size="12" fill="${INK}">`,
    `<title>${title}</title>`,
    ...shapes,
    `<path d="M${parity.toFixed(1)} ${TOP - 4}V${y - 14}" stroke="${INK}" stroke-dasharray="3 3"/>`,
    text(parity, y, '1× (the peer)', ' text-anchor="middle"'),
    ...labels,
    '</svg>\n',
  ].join('\n');
}
