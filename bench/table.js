const LABEL_WIDTH = 'geometric mean'.length;
const FIGURE_WIDTH = '1000.0'.length;

/**
 * Prints the head of a Markdown table of results, and returns a function that prints a row, as soon as it is measured.
 * A row is `{ ms, ratio, chromiumRatio, psnr }`, where `ms` and `psnr` are by renderer name; what it lacks is left blank.
 */
export function startTable(renderers, { hasRatio, hasChromiumRatio, hasPsnr }) {
  const ours = renderers.filter(({ isRastra }) => isRastra);
  const columns = [
    ...renderers.map(({ name, title }) => ({ title, cell: (row) => row.ms[name].toFixed(1) })),
    ...(hasRatio ? [{ title: 'faster peer ÷ WASM', cell: (row) => `${row.ratio.toFixed(2)}×` }] : []),
    ...(hasChromiumRatio ? [{ title: '÷ in Chromium', cell: (row) => `${row.chromiumRatio.toFixed(2)}×` }] : []),
    ...(hasPsnr
      ? ours.map(({ name, title }) => ({ title: `${title} dB`, cell: (row) => row.psnr?.[name].toFixed(1) }))
      : []),
  ];
  const widths = columns.map(({ title }) => Math.max(title.length, FIGURE_WIDTH));
  const print = (label, cells) => {
    const padded = cells.map((cell = '', column) => cell.padStart(widths[column]));
    console.log(`| ${[label.padEnd(LABEL_WIDTH), ...padded].join(' | ')} |`);
  };

  print(
    'workload',
    columns.map(({ title }) => title),
  );
  print(
    '-'.repeat(LABEL_WIDTH),
    widths.map((width) => ':'.padStart(width, '-')),
  );
  return (label, row) =>
    print(
      label,
      columns.map(({ cell }) => cell(row)),
    );
}

/** Prints a whole Markdown table of strings: labels in the first column, figures in the others. */
export function printTable(titles, rows) {
  const widths = titles.map((title, column) => Math.max(3, title.length, ...rows.map((row) => row[column].length)));
  const rule = widths.map((width, column) => (column > 0 ? ':' : '').padStart(width, '-'));
  for (const cells of [titles, rule, ...rows]) {
    const padded = cells.map((cell, column) => (column > 0 ? cell.padStart(widths[column]) : cell.padEnd(widths[0])));
    console.log(`| ${padded.join(' | ')} |`);
  }
}
