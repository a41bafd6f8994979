import type { TextureDescriptor } from '../../core/backend/index.js';

const TEXEL_WORDS = { rgba8: 1, srgba8: 2, rgba32f: 4, depth: 1 } as const;

/** In texels. */
interface LevelLayout {
  width: number;
  height: number;
  pitch: number;
  start: number;
}

/** Where a texture's texels lie, as assembly/texture/texture.ts describes. */
export class TexelLayout {
  readonly levels: LevelLayout[];
  readonly texelWords: 1 | 2 | 4;
  readonly words: number;

  constructor({ width, height, faces, levels, format }: TextureDescriptor) {
    let texels = 0;
    this.levels = Array.from({ length: levels }, (_, level) => {
      const size = { width: Math.max(1, width >> level), height: Math.max(1, height >> level) };
      const layout = { ...size, pitch: size.width + 2, start: texels };
      texels += layout.pitch * (size.height + 2) * faces;
      return layout;
    });
    this.texelWords = TEXEL_WORDS[format];
    // A nearest sample on the last border still reads its neighbours, with no weight.
    this.words = this.texelWords * (texels + this.levels[levels - 1].pitch + 2);
  }

  /** The border lies at -1 and at the level's size. */
  wordAt(level: number, face: number, x: number, y: number): number {
    const { start, pitch, height } = this.levels[level];
    return this.texelWords * (start + (face * (height + 2) + y + 1) * pitch + x + 1);
  }
}
