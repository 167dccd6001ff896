import type { Tree } from './tree.ts';

/** A place in a tree where a subtree can be replaced. */
export interface Site {
  readonly tree: Tree;
  readonly depth: number;
  readonly parent?: Site;
  /** Which argument of its parent it is. */
  readonly position: number;
}

/** In prefix order. A leaf with its arguments, such as `IS_WALL(LEFT)`, is one site. */
export function sitesOf(root: Tree): Site[] {
  return collect({ tree: root, depth: 0, parent: undefined, position: 0 }, []);
}

function collect(site: Site, sites: Site[]): Site[] {
  sites.push(site);
  const { primitive, args } = site.tree;
  if (primitive.isLeaf) return sites;
  for (let position = 0; position < args.length; position++)
    collect({ tree: args[position]!, depth: site.depth + 1, parent: site, position }, sites);
  return sites;
}

/** The whole tree with the replacement at the site. All that is off the path to the root is shared. */
export function replaceAt({ parent, position }: Site, replacement: Tree): Tree {
  if (!parent) return replacement;
  return replaceAt(parent, { primitive: parent.tree.primitive, args: parent.tree.args.with(position, replacement) });
}
