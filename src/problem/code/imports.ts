const IMPORT = /^([ \t]*)(?:import[ \t]+([\w., \t]+)|from[ \t]+([\w.]+)[ \t]+import[ \t]+\(?([\w, \t]*))/gm;

// These start threads or claim a device as they load.
const UNSAFE_TO_FORK = new Set(['jax', 'flax', 'optax', 'tensorflow', 'keras', 'cupy', 'pycuda', 'mlx']);

const ENVIRONMENT_CHANGE = /environ\[.{0,99}\] *=[^=]|environ\.(?:setd|upd)|putenv/;

/** NumPy loads these parts on first use, which would be once for each candidate. */
const LAZY_PARTS = {
  'numpy.random': /\b(np|numpy)\.random\b/,
  'numpy.fft': /\b(np|numpy)\.fft\b/,
  'numpy.polynomial': /\b(np|numpy)\.poly/,
  'numpy.ma': /\b(np|numpy)\.(ma|(nan)?(median|percentile|quantile)|unique)\b/,
};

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
  const text = sources.join('\n');
  // What follows a change of the environment or the search path, such as OMP_NUM_THREADS, must load after it.
  const [sameEnvironment = ''] = text.split(ENVIRONMENT_CHANGE, 1);
  const [unaffected = ''] = sameEnvironment.split(/sys\.path\b/, 1);
  const certain = importedModules(unaffected, 'top-level');
  // An import inside a function may never run. NumPy alone is worth the bet, as it adds little to a fork.
  const likely = sameEnvironment === text ? importedModules(text, 'anywhere') : certain;
  const lazy = Object.entries(LAZY_PARTS).flatMap(([name, use]) => (use.test(text) ? [name] : []));
  const numpy = likely.some((name) => /^numpy\b/.test(name)) ? ['numpy', ...lazy] : [];
  return [...new Set([...certain, ...numpy])].filter((name) => {
    const [root = ''] = name.split('.');
    return root !== '' && !local.has(root) && !UNSAFE_TO_FORK.has(root);
  });
}
