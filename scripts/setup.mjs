// Brings a clone to the point where it can run: installs what the lockfile names if that is not yet done, then builds.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const isInstalled = changedAt('node_modules/.package-lock.json') >= changedAt('package-lock.json');

// Every native part ships prebuilt, so no install script has to run.
if (!isInstalled) execSync('npm ci --include=dev --ignore-scripts', { stdio: ['ignore', 2, 2] });
execSync('npm run --silent build', { stdio: ['ignore', 2, 2] });
