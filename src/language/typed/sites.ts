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
  const sites: Site[] = [];
  const visit = (site: Site): void => {
    sites.push(site);
    if (site.tree.primitive.isLeaf) return;
    site.tree.args.forEach((tree, position) => {
      visit({ tree, depth: site.depth + 1, parent: site, position });
    });
  };
  visit({ tree: root, depth: 0, position: 0 });
  return sites;
}

/** The whole tree with the replacement at the site. All that is off the path to the root is shared. */
export function replaceAt({ parent, position }: Site, replacement: Tree): Tree {
  if (!parent) return replacement;
  return replaceAt(parent, { primitive: parent.tree.primitive, args: parent.tree.args.with(position, replacement) });
}
