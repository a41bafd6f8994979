// Checks that a file's nodes form trees, and picks those of one scene. Nothing recurses, so any depth will do.

import { ArgumentError } from '../../core/errors.js';
import { quote } from '../../core/quote.js';
import { byIndexOrName } from '../choose.js';
import type { GltfObject } from './object.js';

/** For each node of the file, the top of its tree. */
export function findTops(root: GltfObject): Map<GltfObject, GltfObject> {
  const nodes = root.children('nodes');
  const parents = new Map<GltfObject, GltfObject>();
  let secondParent: Error | undefined;
  for (const node of nodes) {
    for (const child of childrenOf(node)) {
      const first = parents.get(child);
      if (first) secondParent ??= child.error(`has two parents, ${first.path} and ${node.path}`);
      else parents.set(child, node);
    }
  }
  refuseCycles(nodes);
  if (secondParent) throw secondParent;

  const tops = new Map(nodes.filter((node) => !parents.has(node)).map((node) => [node, node]));
  for (const [node, top] of tops) for (const child of childrenOf(node)) tops.set(child, top);
  return tops;
}

/** A child that is listed twice counts once. */
export function childrenOf(node: GltfObject): GltfObject[] {
  return [...new Set(node.links('children', 'nodes'))];
}

function refuseCycles(nodes: readonly GltfObject[]): void {
  const states = new Map<GltfObject, 'open' | 'done'>();
  for (const start of nodes) {
    const path = [{ node: undefined as GltfObject | undefined, waiting: [start] }];
    while (path.length > 0) {
      const { node, waiting } = path[path.length - 1];
      const next = waiting.pop();
      if (!next) {
        if (node) states.set(node, 'done');
        path.pop();
      } else if (states.get(next) === 'open') {
        throw next.error(`is in a node cycle: it is a child of ${node?.path}, and so its own ancestor`);
      } else if (!states.has(next)) {
        states.set(next, 'open');
        path.push({ node: next, waiting: childrenOf(next) });
      }
    }
  }
}

/** The roots of the scene asked for; or else of the file's default, of its first with nodes, or of all its trees. */
export function sceneRoots(
  root: GltfObject,
  tops: Map<GltfObject, GltfObject>,
  choice?: number | string,
): GltfObject[] {
  const scenes = root.children('scenes');
  let scene = choice === undefined ? undefined : byIndexOrName(scenes, choice);
  if (choice !== undefined && !scene) {
    const known = scenes.slice(0, 20).map(({ index, name }) => (name ? `${index} ${quote(name)}` : index));
    throw new ArgumentError(`the model has no scene ${quote(String(choice))} (it has: ${known.join(', ') || 'none'})`);
  }
  if (scenes.length === 0) return [...new Set(tops.values())];
  scene ??= root.optionalLink('scene', 'scenes') ?? scenes.find((each) => each.list('nodes').length > 0);
  const listed = new Set(scene?.links('nodes', 'nodes'));
  // Some exporters list children beside their parents. Those are drawn once, under the parent.
  const below = new Set<GltfObject>();
  for (const node of listed) for (const child of childrenOf(node)) below.add(child);
  for (const node of below) for (const child of childrenOf(node)) below.add(child);
  return [...listed].filter((node) => !below.has(node));
}
