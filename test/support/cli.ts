import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

const EXECUTABLE = fileURLToPath(new URL('../../dist/ramify.cjs', import.meta.url));

/** Runs the built command in `cwd`, with no provider's key. Await it for the outcome; `.process` is for signals. */
export function ramify(cwd, args, env = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !name.endsWith('_API_KEY'));
  const child = spawn(process.execPath, [EXECUTABLE, ...args.map(String)], {
    cwd,
    env: { ...Object.fromEntries(inherited), ...env },
  });
  const outcome = Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]).then(
    ([[code], stdout, stderr]) => ({
      code,
      stdout,
      stderr,
      json: args.includes('--json') && stdout ? JSON.parse(stdout) : undefined,
    }),
  );
  return Object.assign(outcome, { process: child });
}
