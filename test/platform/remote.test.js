import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { openModelUrl } from '../../src/platform/remote.js';
import { openSource } from '../../src/scene/source.js';
import { renderOne, scratchFolder } from '../cli/support.js';
import { serve } from '../support/server.js';

/** A route is a body, or a function that answers. */
const serveRoutes = (routes = {}) =>
  serve((path, response) => {
    if (typeof routes[path] === 'function') routes[path](response);
    else response.writeHead(path in routes ? 200 : 404).end(routes[path]);
  });

const redirect = (location) => (response) => response.writeHead(302, { location }).end();
const text = (bytes) => new TextDecoder().decode(bytes);

describe('a model at a URL', () => {
  it('has its side files under its folder, each fetched once', async () => {
    const { origin, requests } = await serveRoutes({ '/a/m%201.obj?v=2': 'model', '/a/maps/b%20%23%3F.png': 'map' });
    const { name, bytes, readSideFile } = await openModelUrl(`${origin}/a/m%201.obj?v=2`);
    expect([name, text(bytes)]).toEqual(['m 1.obj', 'model']);
    for (const path of ['maps/b #?.png', '.\\maps\\b #?.png']) expect(text(await readSideFile(path))).toBe('map');
    expect(requests).toHaveLength(2);
  });

  it('asks for nothing outside that folder, unless root widens it', async () => {
    const other = await serveRoutes({ '/secret': 'secret' });
    const { origin, requests } = await serveRoutes({
      '/a/m.obj': 'model',
      '/secret': 'secret',
      '/ab/secret': 'secret',
    });
    const { readSideFile } = await openModelUrl(`${origin}/a/m.obj`);
    await expect(readSideFile('../secret')).rejects.toThrow(/outside the model's folder.*--root/);
    const paths = ['/secret', '..\\secret', '../ab/secret', '%2e%2e/secret', '..%2fsecret', '..;/secret'];
    const urls = [`${origin}/secret`, `${other.origin}/secret`, `${other.origin.slice('http:'.length)}/secret`];
    for (const path of [...paths, ...urls]) await expect(readSideFile(path), path).rejects.toThrow();
    expect(requests.filter((path) => !path.startsWith('/a/') || /\.\.|%2e/i.test(path))).toEqual([]);
    expect(other.requests).toEqual([]);

    const wider = await openModelUrl(`${origin}/a/m.obj`, { root: origin });
    expect(text(await wider.readSideFile('../secret'))).toBe('secret');
    await expect(openModelUrl(`${origin}/a/m.obj`, { root: other.origin })).rejects.toThrow('same origin');
  });

  it('follows a redirect only where it could have asked', async () => {
    const other = await serveRoutes({ '/x': 'secret' });
    const { origin, requests } = await serveRoutes({
      '/latest.obj': redirect('/v2/m.obj'),
      '/away.obj': redirect(`${other.origin}/x`),
      '/loop.obj': redirect('/loop.obj'),
      '/v2/m.obj': 'model',
      '/v2/old': redirect('new'),
      '/v2/new': 'map',
      '/v2/up': redirect('/secret'),
      '/v2/away': redirect(`${other.origin}/x`),
    });
    const { readSideFile } = await openModelUrl(`${origin}/latest.obj`);
    expect(text(await readSideFile('old'))).toBe('map');
    for (const path of ['up', 'away']) await expect(readSideFile(path)).rejects.toThrow('redirects outside');
    await expect(openModelUrl(`${origin}/away.obj`)).rejects.toThrow('another origin');
    await expect(openModelUrl(`${origin}/loop.obj`)).rejects.toThrow('more than 5 times');
    expect([other.requests, requests.includes('/secret')]).toEqual([[], false]);
  });

  it('stops at the size limit, whatever the server says of the size', async () => {
    const { origin } = await serveRoutes({
      '/stated': (response) => response.writeHead(200, { 'content-length': 5000 }).write('x'),
      '/unended': (response) => response.write(Buffer.alloc(5000)),
      '/packed': (response) => response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(Buffer.alloc(1e5))),
      '/most': Buffer.alloc(600),
      '/rest': Buffer.alloc(600),
    });
    const open = (path) => openModelUrl(origin + path, { maxDownload: 1000 });
    for (const path of ['/stated', '/unended', '/packed']) await expect(open(path)).rejects.toThrow('limit of 1000');
    await expect((await open('/most')).readSideFile('rest')).rejects.toThrow('limit of 1000');
  });

  it('asks again when the server has dropped a connection that was kept open', async () => {
    const used = new Set();
    const { origin } = await serve((path, response) => {
      if (used.has(response.socket)) return response.socket.destroy();
      used.add(response.socket);
      response.end(path);
    });
    const { readSideFile } = await openModelUrl(`${origin}/m.obj`);
    expect(text(await readSideFile('m.mtl'))).toBe('/m.mtl');
  });

  it('gives up on a server that stalls, and names an HTTP error', async () => {
    const { origin } = await serveRoutes({
      '/silent': () => {},
      '/slow': (response) => response.write('x'),
      '/unframed': (response) => response.socket.write('HTTP/1.0 200 OK\r\n\r\nx'),
    });
    for (const path of ['/silent', '/slow', '/unframed']) {
      await expect(openModelUrl(origin + path, { timeout: 0.1 })).rejects.toThrow('timed out after 0.1 s');
    }
    await expect(openModelUrl(`${origin}/absent`)).rejects.toMatchObject({
      code: 'FILE_ACCESS',
      message: expect.stringContaining('404'),
    });
  });
});

describe('a part of a file is not taken for the whole', () => {
  const MODEL = Array.from({ length: 20_000 }, (_, index) => `v ${index} ${index ** 2} 0\n`).join('');

  it.each([
    ['gzip', gzipSync],
    ['X-Gzip', gzipSync],
    ['deflate', deflateSync],
    ['deflate', deflateRawSync],
    ['br', brotliCompressSync],
    ['deflate, gzip', (body) => gzipSync(deflateSync(body))],
  ])('when %s data stops short', async (encoding, compress) => {
    const whole = compress(MODEL);
    const { origin } = await serve((path, response) =>
      response.writeHead(200, { 'content-encoding': encoding }).end(whole.subarray(0, Number(path.slice(1)))),
    );
    expect(text((await openModelUrl(`${origin}/${whole.length}`)).bytes)).toBe(MODEL);
    for (const length of [1, whole.length >> 1, whole.length - 1]) {
      await expect(openModelUrl(`${origin}/${length}`)).rejects.toThrow('cut short');
    }
  });

  it.each([{}, { connection: 'close' }, { 'content-length': 100 }, { 'content-encoding': 'deflate' }])(
    'when the connection closes early, with the headers %j',
    async (headers) => {
      const { origin } = await serve((_, response) =>
        response.writeHead(200, headers).write('x', () => response.socket.end()),
      );
      await expect(openModelUrl(origin)).rejects.toThrow('cut short');
    },
  );

  it('when the server answers 206', async () => {
    const part = (response) => response.writeHead(206, { 'content-range': 'bytes 0-3/100' }).end('part');
    const { origin } = await serveRoutes({ '/m.obj': 'model', '/part': part });
    await expect(openModelUrl(`${origin}/part`)).rejects.toThrow('only a part');
    await expect((await openModelUrl(`${origin}/m.obj`)).readSideFile('part')).rejects.toThrow('only a part');
  });
});

it('loads relative to a page whose browser lacks URL.canParse', async () => {
  const { origin } = await serveRoutes({ '/a/m.obj': 'model', '/a/part': (response) => response.writeHead(206).end() });
  const { getBuiltinModule } = process;
  onTestFinished(() => {
    Object.assign(process, { getBuiltinModule });
    vi.unstubAllGlobals();
  });
  process.getBuiltinModule = undefined;
  vi.stubGlobal('location', { href: `${origin}/a/index.html` });
  vi.stubGlobal('URL', Object.assign(class extends URL {}, { canParse: undefined, parse: undefined }));
  const { bytes, readSideFile } = await openSource('m.obj');
  expect(text(bytes)).toBe('model');
  await expect(readSideFile('part')).rejects.toThrow('only a part');
});

describe('the command', () => {
  const OBJ = 'mtllib m.mtl\nusemtl paint\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n';

  it('draws a model from a URL, with its materials', async () => {
    const { origin } = await serveRoutes({ '/m.obj': OBJ, '/m.mtl': 'newmtl paint\nKd 0 0 0\nKs 0 0 0\nKe 0 1 0' });
    const { report, image } = await renderOne(`${origin}/m.obj`, '--size', '9');
    expect(report).toMatchObject({ triangles: 1, warnings: [] });
    expect([...image.data.subarray(40 * 4, 41 * 4)]).toEqual([0, 255, 0, 255]);
  });

  it('fetches nothing that a file on disk names, and says what it left', async () => {
    const { origin, requests } = await serveRoutes();
    const gltf = { asset: { version: '2.0' }, scenes: [{ nodes: [0] }], nodes: [{ mesh: 0 }] };
    const path = scratchFolder({
      'm.obj': OBJ,
      'm.mtl': `newmtl paint\nmap_Kd ${origin}/map.png`,
      'm.gltf': JSON.stringify({
        ...gltf,
        meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
        accessors: [{ bufferView: 0, componentType: 5126, type: 'VEC3', count: 3 }],
        bufferViews: [{ buffer: 0, byteLength: 36 }],
        buffers: [{ uri: `${origin}/data.bin`, byteLength: 36 }],
      }),
    });
    expect((await renderOne(path('m.obj'), '--size', '8')).report.warnings.join()).toContain(`${origin}/map.png`);
    expect((await renderOne(path('m.gltf'), '--size', '8')).report.error).toContain(`${origin}/data.bin`);
    expect(requests).toEqual([]);
  });
});
