import { DirectionalLight, Environment, type Orbit } from 'rastra/scene';
import { createShowpiece } from './showpiece/index.js';
import type { Subject } from './subject.js';

const STUDIO = new Environment();
const HOME: Orbit = { target: [0, 0.04, 0], distance: 5.95, yaw: -6, pitch: 9 };

export function defaultSubject(): Subject {
  const root = createShowpiece();
  const [knot] = root.children;
  // Most of the studio's light comes from all around and casts no shadow, so shadows get a sun in a dimmer room. Lights
  // that stay put have their shadow maps drawn once, and not in every frame.
  const sun = new DirectionalLight({ position: [-1.6, 2, 0.9], intensity: 3.2 }).lookAt([0, 0, 0]);
  const dimStudio = new Environment({ followsCamera: false, intensity: 0.3 });
  root.add(sun);
  return {
    name: 'Enamel knot',
    root,
    body: knot,
    frame: () => ({ home: HOME, aspect: 1.44 }),
    light(shadows) {
      sun.visible = shadows;
      return { exposure: 1.5, shadows, groundShadow: shadows, environment: shadows ? dimStudio : STUDIO };
    },
  };
}
