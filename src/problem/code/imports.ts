const IMPORT = /^([ \t]*)(?:import[ \t]+([\w., \t]+)|from[ \t]+([\w.]+)[ \t]+import[ \t]+\(?([\w, \t]*))/gm;

// These start threads or claim a device as they load.
const UNSAFE_TO_FORK = new Set(['jax', 'flax', 'optax', 'tensorflow', 'keras', 'cupy', 'pycuda', 'mlx']);

/** The modules that Python source may import. In `from a import b`, both `a` and `a.b` may be modules. */
export function importedModules(source: string, scope: 'anywhere' | 'top-level'): string[] {
  return [...source.matchAll(IMPORT)].flatMap(([, indent, modules, parent, members]) => {
    if (indent && scope === 'top-level') return [];
    const names = (modules ?? members ?? '').split(',').flatMap((item) => item.match(/[\w.]+/) ?? []);
    return parent ? [parent, ...names.map((name) => `${parent}.${name}`)] : names;
  });
}

/** The installed modules that can be loaded ahead of these sources without changing what the sources do. */
export function modulesToPreload(sources: readonly string[], taskFiles: readonly string[]): string[] {
  const local = new Set(taskFiles.flatMap((path) => path.replace(/\.py$/, '').split('/')));
  // What follows a change of the environment or the search path, such as OMP_NUM_THREADS, must load after it.
  const [unaffected = ''] = sources
    .join('\n')
    .split(/environ\[.{0,99}\] *=[^=]|environ\.(?:setd|upd)|putenv|sys\.path\b/, 1);
  // NumPy loads this part on first use, which would be once for each candidate.
  const lazy = /\b(np|numpy)\.random\b/.test(unaffected) ? ['numpy.random'] : [];
  return [...new Set([...importedModules(unaffected, 'top-level'), ...lazy])].filter((name) => {
    const [root = ''] = name.split('.');
    return root !== '' && !local.has(root) && !UNSAFE_TO_FORK.has(root);
  });
}
