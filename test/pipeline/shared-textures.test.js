// Textures that several targets draw into.
import { expect, it } from 'vitest';
import { BLUE, cover, describeBackends, expectPixels, flatProgram, GREEN, pixel, RED, unit } from './support.js';

describeBackends('a texture in several targets', (open) => {
  it.each([[[4, 1]], [[1, 4]], [[4, 4]]])('shows the last of their draws, with %j samples', async (counts) => {
    const r = await open();
    const texture = r.createTexture({ width: 4, height: 4 });
    const [one, other] = counts.map((samples) => r.createRenderTarget({ samples, color: { texture } }));
    r.clear({ target: one, color: unit(RED) });
    r.clear({ target: other, color: unit(GREEN) });
    r.clear({ target: one, color: unit(BLUE) });
    expect([...texture.read({ level: 2 })]).toEqual(BLUE);
    r.clear({ target: one, color: unit(RED) });
    r.clear({ target: other, color: unit(GREEN) });
    expect([...texture.read({ level: 2 })]).toEqual(GREEN);
  });

  it('keeps what was drawn when the target and the view that it was given are disposed', async () => {
    const r = await open();
    const texture = r.createTexture({ width: 4, height: 4 });
    const view = texture.sampledWith({});
    const target = r.createRenderTarget({ samples: 4, color: { texture: view } });
    r.clear({ target, color: unit(RED) });
    view.dispose();
    target.dispose();
    r.clear({ target: r.createRenderTarget({ width: 4, height: 4, samples: 4 }), color: unit(GREEN) });
    expect([...texture.read({ width: 1, height: 1 })]).toEqual(RED);
  });

  it('is refused while its owner has another size, and works once both are resized', async () => {
    const r = await open();
    const owner = r.createRenderTarget({ width: 64, height: 64 });
    const target = r.createRenderTarget({ depth: { texture: owner.depth } });
    const call = { program: flatProgram(r), geometry: cover(r), uniforms: { tint: unit(RED) }, target };
    owner.resize(2, 2);
    const uses = [
      () => r.draw(call),
      () => r.clear({ target }),
      () => target.readDepth(),
      () => r.blit({ to: { target } }),
    ];
    for (const use of uses) expect(use).toThrow('the target is 64×64, but one of its textures is 2×2');
    expect(() => target.resize(3, 3)).toThrow('is 2×2');
    target.resize(2, 2);
    r.draw(call);
    expectPixels(target.readPixels(), () => RED);
    expect([...owner.readDepth().data]).toEqual([0.5, 0.5, 0.5, 0.5]);
  });

  it("can be disposed without harm to a target's own textures", async () => {
    const r = await open();
    const texture = r.createTexture({ width: 4, height: 4, format: 'depth' });
    const target = r.createRenderTarget({ depth: { texture } });
    r.clear({ target, color: unit(GREEN) });
    texture.dispose();
    expect(() => r.clear({ target })).toThrow('a texture of the target has been disposed');
    expect(pixel({ width: 4, data: target.color.read() })).toEqual(GREEN);
  });
});
