import type { Random } from '../../common/random.ts';
import { FixedTree, type Tree } from './tree.ts';

/** A place in a tree where a subtree can be replaced. */
export interface Site {
  readonly tree: FixedTree;
  readonly depth: number;
  readonly parent?: Site;
  /** Which argument of its parent it is. */
  readonly position: number;
}

/** In prefix order. A leaf with its arguments, such as `IS_WALL(LEFT)`, is one site. */
export function sitesOf(tree: Tree): Site[] {
  const root = FixedTree.of(tree);
  return Array.from({ length: root.sites }, (_, index) => siteAt(root, index));
}

export function randomSite(root: FixedTree, random: Random): Site {
  return siteAt(root, random.below(root.sites));
}

function siteAt(root: FixedTree, index: number): Site {
  let site: Site = { tree: root, depth: 0, parent: undefined, position: 0 };
  for (let ahead = index; ahead-- > 0; ) {
    const { args } = site.tree;
    let position = 0;
    while (ahead >= args[position]!.sites) ahead -= args[position++]!.sites;
    site = { tree: args[position]!, depth: site.depth + 1, parent: site, position };
  }
  return site;
}

/** The whole tree with the replacement at the site. All that is off the path to the root is shared. */
export function replaceAt(site: Site, replacement: Tree): FixedTree {
  let tree = FixedTree.of(replacement);
  for (let { parent, position } = site; parent; { parent, position } = parent) {
    const args = parent.tree.args.slice();
    args[position] = tree;
    tree = new FixedTree(parent.tree.primitive, args);
  }
  return tree;
}
