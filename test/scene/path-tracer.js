// The light on matte balls and boxes, by tracing rays: the oracle for occlusion.
import { generator } from '../../bench/workloads/parts/random.js';

const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const along = (from, way, distance) => from.map((value, axis) => value + way[axis] * distance);

function hitBall({ center, radius }, from, way) {
  const offset = along(from, center, -1);
  const middle = -dot(offset, way);
  const distance = middle - Math.sqrt(middle * middle - dot(offset, offset) + radius * radius);
  return distance > 0 && { distance, normal: along(offset, way, distance).map((value) => value / radius) };
}

function hitBox({ center, size }, from, way) {
  const ends = (side) =>
    way.map((step, axis) => (center[axis] + (side * Math.sign(step || 1) * size[axis]) / 2 - from[axis]) / (step || 0));
  const entries = ends(-1);
  const distance = Math.max(...entries);
  const normal = entries.map((entry, axis) => (entry === distance ? -Math.sign(way[axis]) : 0));
  return distance > 0 && distance < Math.min(...ends(1)) && { distance, normal };
}

function randomDirection(random) {
  const [height, turn] = [2 * random() - 1, 2 * Math.PI * random()];
  const radius = Math.sqrt(1 - height * height);
  return [radius * Math.cos(turn), height, radius * Math.sin(turn)];
}

/** The mean grey that comes back along a ray. `sky` takes a direction, and each solid has an `albedo`. */
export function trace(solids, sky, eye, toward, paths) {
  const random = generator(1);
  let sum = 0;
  for (let path = 0; path < paths; path++) {
    for (let [from, way, share] = [eye, toward, 1]; share > 0.01; ) {
      const hits = solids.map((solid) => ({ ...solid, ...(solid.radius ? hitBall : hitBox)(solid, from, way) }));
      const [hit] = hits.filter(({ distance }) => distance).sort((a, b) => a.distance - b.distance);
      if (!hit) {
        sum += share * sky(...way);
        break;
      }
      from = along(along(from, way, hit.distance), hit.normal, 1e-6);
      const scattered = along(hit.normal, randomDirection(random), 1);
      way = scattered.map((value) => value / Math.hypot(...scattered));
      share *= hit.albedo;
    }
  }
  return sum / paths;
}
