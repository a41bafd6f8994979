// A user's tests of a canvas, for any runner and any DOM, or none.
const { drawSource } = require('./draw.cjs');

module.exports = ({ test, expect }) => {
  test('a canvas draws an image from a file', async () => {
    const image = new Image();
    await new Promise((onload, onerror) => Object.assign(image, { onload, onerror, src: 'texels.png' }));
    expect([image.width, image.naturalHeight, image.complete]).toEqual([2, 1, true]);
    const canvas = document.createElement('canvas');
    const gl = canvas.getContext('webgl2', { antialias: false });
    expect([gl instanceof WebGL2RenderingContext, gl.canvas === canvas]).toEqual([true, true]);
    expect(canvas.getContext('webgl')).toBe(null);
    canvas.width = 2;
    canvas.setAttribute('height', '1');
    expect(drawSource(gl, image)).toEqual([255, 0, 0, 255, 10, 200, 30, 7]);
    expect(canvas.toDataURL()).toMatch(/^data:image\/png;base64,iVBOR/);
  });

  test('a canvas hears that its context is lost', async () => {
    const canvas = document.createElement('canvas');
    const lost = new Promise((resolve) => canvas.addEventListener('webglcontextlost', resolve));
    canvas.getContext('webgl').getExtension('WEBGL_lose_context').loseContext();
    expect(await lost).toBeInstanceOf(WebGLContextEvent);
  });
};
