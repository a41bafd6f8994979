import blobs from './blobs.glsl?raw';
import first from './first.glsl?raw';
import julia from './julia.glsl?raw';
import marble from './marble.glsl?raw';
import sunset from './sunset.glsl?raw';
import truchet from './truchet.glsl?raw';

export interface Example {
  id: string;
  title: string;
  source: string;
}

export const EXAMPLES: Example[] = [
  { id: 'sunset', title: 'Sunset', source: sunset },
  { id: 'blobs', title: 'Ray-marched blobs', source: blobs },
  { id: 'marble', title: 'Marble, from a texture', source: marble },
  { id: 'julia', title: 'Julia set', source: julia },
  { id: 'truchet', title: 'Neon tiles (plain GLSL)', source: truchet },
  { id: 'first', title: 'A first shader (plain GLSL)', source: first },
];
