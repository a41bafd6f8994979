import * as PIXI from 'pixi.js';

PIXI.DOMAdapter.set(PIXI.WebWorkerAdapter);

/** Even but irregular numbers from 0 to 1, the same in every run. */
const scatter = (index, series) => (index * Math.sqrt(series)) % 1;

const gradient = (type, ...colors) =>
  new PIXI.FillGradient({ type, colorStops: colors.map((color, at) => ({ color, offset: at / (colors.length - 1) })) });

/** @type {import('../messages.js').Start} */
export async function start(canvas) {
  const { width, height } = canvas;
  const renderer = new PIXI.WebGLRenderer();
  await renderer.init({ canvas, width, height });
  const shore = Math.round(0.68 * height);

  const land = new PIXI.Graphics()
    .rect(0, 0, width, shore)
    .fill(gradient('linear', '#0a0f2c', '#231c52', '#7a3670', '#ff9660'));
  for (let star = 0; star < 120; star++) {
    land.circle(width * scatter(star * star, 2), 0.6 * shore * scatter(star, 3), 0.9).fill('#ffffff90');
  }
  for (const [range, color] of ['#5b2f66', '#35214f', '#171333'].entries()) {
    land.moveTo(0, shore);
    for (let x = 0; x <= width; x += 8) {
      const peaks = Math.sin(x / 130 + 2 * range) + 0.35 * Math.sin(x / 41 + range) + 0.1 * Math.sin(x / 13);
      land.lineTo(x, shore - (3 - range) * (22 + 11 * peaks));
    }
    land.lineTo(width, shore).fill(color);
  }

  const paper = new PIXI.Graphics()
    .circle(0, 0, 64)
    .fill(gradient('radial', '#ff8a3c80', '#ff6a2c24', '#ff6a2c00'))
    .roundShape(
      [-17, 17, 11, -11].map((x, corner) => ({ x, y: corner < 2 ? -22 : 22 })),
      8,
    )
    .fill(gradient('linear', '#d9482b', '#ff9f43', '#fff2c2'));
  const texture = renderer.generateTexture({ target: paper, antialias: true });
  const lanterns = Array.from({ length: 400 }, (_, index) => {
    const scale = 0.06 + 0.6 * (index / 400) ** 16 + 0.11 * (index / 400);
    return new PIXI.Sprite({ texture, scale, anchor: 0.5 });
  });
  const world = new PIXI.Container({ children: [land, ...lanterns] });

  // The lake is the same picture upside down, bent by a filter.
  const view = PIXI.RenderTexture.create({ width, height: shore, antialias: true });
  const lake = new PIXI.Sprite({ texture: view, y: height, tint: '#8f9bd0' });
  lake.scale.y = (shore - height) / shore;
  const waves = new PIXI.Graphics().rect(0, 0, 16, 16).fill(gradient('linear', '#008000', '#ff8000', '#008000'));
  const ripples = new PIXI.Sprite(renderer.generateTexture(waves));
  ripples.texture.source.addressMode = 'repeat';
  ripples.scale = 0.6;
  lake.filters = new PIXI.DisplacementFilter({ sprite: ripples, scale: 12 });
  const stage = new PIXI.Container({ children: [new PIXI.Sprite(view), lake, ripples] });

  return (seconds) => {
    for (const [index, lantern] of lanterns.entries()) {
      const risen = (scatter(index, 5) + 0.06 * lantern.scale.x * seconds) % 1;
      const sway = Math.sin(0.7 * seconds + index);
      lantern.x = width * scatter(index * index, 7) + 14 * lantern.scale.x * sway;
      lantern.y = shore - 20 - risen * (shore + 40);
      lantern.rotation = 0.08 * sway;
      lantern.alpha = Math.min(1, 12 * risen);
    }
    ripples.y = 6 * seconds;
    renderer.render({ container: world, target: view });
    renderer.render(stage);
  };
}
