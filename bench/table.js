const LABEL_WIDTH = 'geometric mean'.length;
const FIGURE_WIDTH = '1000.0'.length;

/**
 * Prints the head of a Markdown table of results, and returns a function that prints a row, as soon as it is measured.
 * A row is `{ ms, ratio, psnr }`, where `ms` and `psnr` are by renderer name; what it lacks is left blank.
 */
export function startTable(renderers, { hasRatio, hasPsnr }) {
  const ours = renderers.filter(({ isRastra }) => isRastra);
  const columns = [
    ...renderers.map(({ name, title }) => ({ title, cell: (row) => row.ms[name].toFixed(1) })),
    ...(hasRatio ? [{ title: 'faster peer ÷ WASM', cell: (row) => `${row.ratio.toFixed(2)}×` }] : []),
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
