// Expressions whose values GLSL ES 3.00 defines, over the inputs of support/expressions.js. A family with a `tolerance`
// gives floats, which may differ by that much, relatively if above 1. The others must match bit for bit.

const each = (names, call) => names.split(' ').map(call);
const COMPARISONS = 'lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual';
const SHAPES = '2x2 2x3 2x4 3x2 3x3 3x4 4x2 4x3 4x4';

export const FAMILIES = {
  // SwiftShader's sine is only as good as Vulkan asks: 2⁻¹¹.
  angles: {
    tolerance: 2e-3,
    expressions: [
      ...each('radians degrees sin cos atan sinh cosh tanh asinh', (name) => `${name}(a)`),
      ...each('tan asin acos atanh', (name) => `${name}(t)`),
      ...['atan(a, b)', 'acosh(p + 1.0)', 'sin(a * 25.0)', 'tanh(a * 10.0)', 'atan(a * 1e20)'],
    ],
  },
  exponentials: {
    tolerance: 1e-4,
    expressions: [
      ...each('exp exp2 log log2 sqrt inversesqrt', (name) => `${name}(p)`),
      ...each('0 1 2 5 -3 0.5 2.2 a', (exponent) => `pow(p, vec4(${exponent}))`),
      ...['exp(a * 20.0)', 'exp(-p * 1e6)', 'log2(p * 1e-30)', 'pow(max(a, 0.0), p + 1.0)'],
    ],
  },
  common: {
    tolerance: 1e-5,
    globals: 'vec4 parts(vec4 x) { vec4 whole, rest = modf(x, whole); return whole * 10.0 + rest; }',
    expressions: [
      ...each('abs sign floor trunc round ceil fract parts', (name) => `${name}(a)`),
      ...each('min max step mod', (name) => `${name}(a, b)`),
      ...each('min max mod', (name) => `${name}(a, p.x)`),
      ...['roundEven(floor(a * 2.0) / 2.0)', 'sign(trunc(a))', 'step(b.x, a)', 'step(floor(a), floor(b))'],
      ...['clamp(a, c, c + p)', 'clamp(a, -1.0, p.x)', 'mix(a, b, t)', 'mix(a, b, t.x)', 'mix(a, b, bvec4(u & 1u))'],
      ...['smoothstep(c, c + p, a)', 'smoothstep(-1.0, p.x, a)', 'vec4(i)', 'vec4(u)'],
    ],
  },
  geometry: {
    tolerance: 1e-4,
    expressions: [
      ...each('x xy xyz xyzw', (s) => `vec4(length(a.${s}), distance(a.${s}, b.${s}), dot(a.${s}, b.${s}), 0)`),
      ...['normalize(a)', 'vec4(normalize(a.xyz), normalize(a.w))', 'cross(a.xyz, b.xyz).xyzz', 'faceforward(a, b, c)'],
      ...['reflect(a, normalize(b))', 'refract(normalize(a), normalize(b), p.x)'],
    ],
  },
  matrices: {
    tolerance: 1e-4,
    globals: `mat4 m() { return mat4(a, b, c, p); }
      vec4 mixed(mat4 x) { return x * vec4(1, -0.7, 0.3, 0.2); }`,
    expressions: [
      ...each(SHAPES, (s) => `mixed(mat4(matrixCompMult(mat${s}(m()), t.x + mat${s}(m()))))`),
      ...each(SHAPES, (s) => `mixed(mat4(transpose(mat${s}(m())) * mat${s}(m() / 2.0 - 1.0)))`),
      ...each(SHAPES, ([columns, , rows]) => `mixed(mat4(outerProduct(vec${rows}(a), vec${columns}(b))))`),
      ...each('2 3 4', (n) => `mixed(mat4(inverse(mat${n}(m()) + mat${n}(20))))`),
      ...['vec4(determinant(mat2(m())), determinant(mat3(m())), determinant(m()), 0)', 't * m()', 'm()[lane & 3]'],
    ],
  },
  'packing and bits of floats': {
    globals: 'vec4 infinite() { return uintBitsToFloat(0x7f800000u | u & 0x80400000u); }',
    expressions: [
      ...each('Snorm Unorm', (kind) => `uvec4(pack${kind}2x16(a.xy / 2.0), pack${kind}2x16(floor(a.zw)), 0, 0)`),
      'uvec4(packHalf2x16(floor(a.xy * 64.0) / 1024.0), packHalf2x16(floor(a.zw * 256.0) * 32.0), 0, 0)',
      'round(vec4(unpackSnorm2x16(u.x) * 32767.0, unpackUnorm2x16(u.y) * 65535.0)) + 0.5',
      'vec4(unpackHalf2x16(u.x & 0xbfffbfffu), unpackHalf2x16(u.y & 0xfbfffbffu))',
      ...['floatBitsToInt(a)', 'intBitsToFloat(i & 0x3fffffff | 0x800000)', 'isnan(a)', 'isinf(a)'],
      ...['isnan(infinite())', 'isinf(infinite())', 'isinf(p * 1e38)'],
    ],
  },
  relations: {
    expressions: [
      ...each(COMPARISONS, (name) => `${name}(floor(a), floor(b))`),
      ...each(COMPARISONS, (name) => `${name}(i >> 30, j >> 30)`),
      ...each(COMPARISONS, (name) => `${name}(u & 0xc0000000u, w & 0xc0000000u)`),
      ...each('equal notEqual', (name) => `${name}(bvec4(u & 1u), not(bvec4(w & 1u)))`),
      'bvec4(any(bvec2(u & 1u)), all(bvec3(u & 3u)), (u & 1u).xy == (w & 1u).xy, a.x < 0.0 ^^ b.x < 0.0)',
    ],
  },
  integers: {
    expressions: [
      ...each('+ - * & | ^', (op) => `(i ${op} j) + ivec4(u ${op} w.x)`),
      ...each('/ %', (op) => `(i & 0x7fffffff) ${op} ((j & 0xffff) + 1)`),
      ...each('(w|1u) (w>>20|1u) 7u 16u', (divisor) => `u / ${divisor} ^ u % ${divisor} << 8`),
      ...each('i<<(j&31) i>>(w&31u) u<<(j.x&31) u>>(w&31u) i>>31 i/8 i/-7 -i ~u -u abs(i) sign(i>>30)', (text) => text),
      ...each('min(i,j) max(i,j.x) min(u,w.x) max(u,w) clamp(i,-9,j.x&0xfffffff) clamp(u,w>>1,w)', (text) => text),
      ...['ivec4(a * 1e8)', 'uvec4(p * 2e8)'],
    ],
  },
  switches: {
    globals: `
      int fallThrough(int x) {
        int r = 0;
        switch (x) { case 0: r += 1; case 1: r += 2; break; default: r += 4; case 5: r += 8; break; case -1: case 7: r += 16; }
        return r;
      }
      int nested(uint x, int y) {
        int r = 1;
        switch (x) {
          case 0u: switch (y) { case 0: return 50; case 1: r = 7; break; default: r = 9; } r *= 3;
          case 2u: if (y == 2) break; r += 100; break;
          case 3u: { int local = y * 2; r = local; }
        }
        return r;
      }
      int inLoop(int x, int trips) {
        int r = 0;
        for (int n = 0; n < trips; n++) {
          switch (x++ & 7) {
            case 0: continue;
            case 1: for (int k = 0; k < 9; k++) { if (k > n) break; r += k; }
            default: r = r * 3 + 1; break;
            case 6: if (n > 3) return -r;
            case 7: r ^= 5;
          }
          r += n;
        }
        return r + x;
      }`,
    expressions: [
      'ivec4(fallThrough(lane % 10 - 2), fallThrough(i.x >> 28), fallThrough(component), fallThrough(5))',
      'ivec4(nested(u.x & 3u, j.x & 3), nested(u.y % 5u, component), nested(uint(component), j.y & 3), nested(0u, 1))',
      'ivec4(inLoop(lane, j.x & 15), inLoop(lane, 6), inLoop(component, j.y & 7), inLoop(component, 40))',
    ],
  },
  // Each operand changes along x and y separately, so that coarse and fine derivatives agree.
  derivatives: {
    tolerance: 1e-4,
    stages: ['fragment'],
    globals: `
      vec4 all3(float x) { return vec4(dFdx(x), dFdy(x), fwidth(x), 1); }
      vec4 inLoop() {
        vec4 sum = vec4(0);
        float x = a.x;
        for (int n = 0; n < component + 2; n++) { x = x * 0.5 + b.x; sum += all3(x + at.y * float(n)); }
        return sum;
      }
      vec4 afterBranch() { float x = b.y; if (a.x > 0.0) x = c.y; return all3(x); }
      vec4 afterDiscard() { if (lane % 8 > 5) discard; return all3(a.x + at.y); }`,
    expressions: [
      ...each('dFdx dFdy fwidth', (name) => `${name}(vec4(uv, at))`),
      ...['all3(a.x + at.y * at.y)', 'all3(floor(at.x / 3.0))', 'all3(uv.x * 3.0 - uv.y)', 'all3(float(component))'],
      ...['inLoop()', 'afterBranch()', 'afterDiscard()'],
    ],
  },
  'long programs': {
    tolerance: 1e-3,
    globals: `
      struct Ball { vec3 centre; float radius; };
      struct Hit { float distance; int ball; };
      Ball balls[6];
      Hit nearest(vec3 point) {
        Hit hit = Hit(point.y + 2.0, -1);
        for (int n = 0; n < balls.length(); n++) {
          float d = distance(point, balls[n].centre) - balls[n].radius;
          if (d < hit.distance) hit = Hit(d, n);
        }
        return hit;
      }
      vec4 march() {
        for (int n = 0; n < 6; n++) balls[n] = Ball(spread(n).xyz * 0.5 + vec3(0, 0, 5), 0.6 + 0.1 * float(n));
        vec3 point = vec3(0), ray = normalize(vec3(t.xy, 2));
        for (int n = 0; n < 300 && point.z < 30.0; n++) {
          Hit hit = nearest(point);
          if (hit.distance < 1e-4) return vec4(hit.ball < 0 ? point : point - balls[hit.ball].centre, hit.ball);
          point += ray * hit.distance;
        }
        return vec4(ray, -2);
      }
      float noise(vec2 x) {
        ivec2 cell = ivec2(floor(x));
        vec2 f = smoothstep(0.0, 1.0, fract(x));
        float corners[4];
        for (int n = 0; n < 4; n++) corners[n] = spread(cell.x + n % 2 + 57 * (cell.y + n / 2)).x;
        return mix(mix(corners[0], corners[1], f.x), mix(corners[2], corners[3], f.x), f.y);
      }
      float clouds(vec2 x) {
        float sum = 0.0;
        for (float weight = 0.5; weight > 0.01; weight *= 0.5, x *= mat2(1.6, 1.2, -1.2, 1.6)) sum += weight * noise(x);
        return sum;
      }
      void swap(inout float x, inout float y) { float kept = x; x = y; y = kept; }
      vec4 sorted() {
        float list[24];
        for (int n = 0; n < 24; n++) {
          list[n] = spread(lane * 24 + n).x;
          for (int k = n; k > 0 && list[k - 1] > list[k]; k--) swap(list[k - 1], list[k]);
        }
        return vec4(list[0], list[11], list[23], list[lane % 24]);
      }
      vec4 collatz() {
        uint x = u.x % 5000u + 1u, steps = 0u;
        do { x = (x & 1u) == 0u ? x / 2u : 3u * x + 1u; } while (++steps < 1000u && x != 1u);
        return vec4(steps);
      }`,
    expressions: ['march()', 'vec4(clouds(a.xy), clouds(b.xy + clouds(c.xy)), 0, 0)', 'sorted()', 'collatz()'],
  },
};
