import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { ECHO, folderWith, isRunning, open } from './support.ts';

afterEach(() => vi.unstubAllEnvs());

const GOOD = 'result = {"combined_score": 1}';
const LOOP = 'while True: pass';
const PATIENT = { timeout: 20_000 };
const leaveChild = (mark, detach = 'True') =>
  `import subprocess\nsubprocess.Popen(["sh", "-c", "sleep 60; : " + "${mark.slice(0, 4)}" + "${mark.slice(4)}"], start_new_session=${detach})\n`;
const attempt = (action) => `try:\n    ${action}\nexcept OSError:\n    pass\n`;

const TASKS = {
  'a Python evaluator': [{ 'evaluator.py': ECHO }, {}],
  'a command': [
    { 'score.py': `${ECHO}\nimport json\nprint(json.dumps(evaluate("program.py")))` },
    { command: 'python3 score.py' },
  ],
};

describe.each(Object.entries(TASKS))('under %s, a candidate', (_, [files, base]) => {
  const start = (options = {}) => open(files, { ...base, ...options });

  test('that loops is stopped with its children, and the next one is scored', async () => {
    const run = await start({ limits: { timeout: 1.5 } });
    const mark = randomUUID();
    const evaluation = await run(`${leaveChild(mark)}print("started")\n${LOOP}`);
    expect(evaluation).toMatchObject({ kind: 'timeout', artifacts: { output: 'started' } });
    expect(isRunning(mark)).toBe(false);
    expect(await run(GOOD)).toMatchObject({ score: 1 });
  });

  test('that exhausts memory, floods its output or fills scratch fails, and the next one is scored', async () => {
    const run = await start({ limits: { memory: 64, output: 1, timeout: 30 } });
    const hog = 'import os, time\nos.fork(); os.fork()\nheld = b"x" * 30_000_000\ntime.sleep(60)';
    expect(await run(hog)).toMatchObject({ kind: 'memory' });
    const flood = await run('while True: print("x" * 1000)');
    expect(flood).toMatchObject({ kind: 'output-limit' });
    expect(flood.artifacts.output.length).toBeLessThan(5000);
    const fill = 'file = open("big", "wb")\nfor _ in range(200): file.write(b"x" * 2**20)\n';
    expect(await run(fill + GOOD)).toMatchObject({ kind: 'memory' });
    expect(await run(GOOD)).toMatchObject({ score: 1 });
  });

  test('leaves no process and no file, inside or outside', async () => {
    const folder = folderWith({ ...files, 'data.txt': 'first' });
    const outside = folderWith();
    const run = await start({ folder });
    const mark = randomUUID();
    const scratch = ['left', '/tmp/left', '/dev/shm/left'];
    const writes = [...scratch, join(outside, 'left'), join(folder, 'left')].map((path) =>
      attempt(`open("${path}", "w")`),
    );
    expect(await run(leaveChild(mark) + writes.join('') + GOOD)).toMatchObject({ score: 1 });
    expect(isRunning(mark)).toBe(false);
    expect([readdirSync(outside), existsSync(join(folder, 'left'))]).toEqual([[], false]);
    const count = `import os\nresult = {"combined_score": sum(map(os.path.exists, ${JSON.stringify(scratch)})), "data": open("data.txt").read()}`;
    expect(await run(`${count}\nopen("data.txt", "w").write("second")`)).toMatchObject({ score: 0 });
    expect(await run(count)).toMatchObject({ metrics: { data: 'first' } });
    expect(readFileSync(join(folder, 'data.txt'), 'utf8')).toBe('first');
  });

  test('reads its task, but no planted secret', async () => {
    const home = folderWith({ 'notes.txt': 'planted' });
    const secrets = {
      '.env': 'A=planted',
      '.git/config': 'planted',
      'config.yaml': 'api_key: planted-123',
      'out/best.py': 'planted',
    };
    const folder = folderWith({ ...files, ...secrets, 'data/a.txt': 'task' });
    vi.stubEnv('HOME', home);
    vi.stubEnv('SOME_API_KEY', 'planted');
    const run = await start({ folder, exclude: [join(folder, 'out')] });
    const paths = [
      ...Object.keys(secrets).flatMap((name) => [name, join(folder, name)]),
      join(home, 'notes.txt'),
      'data/a.txt',
    ];
    const reads = paths.map((path) => attempt(`seen += open("${path}").read()`)).join('');
    const { metrics } = await run(
      `import os\nseen = os.environ.get("SOME_API_KEY", "")\n${reads}result = {"combined_score": 1, "seen": seen}`,
    );
    expect(metrics.seen).toBe('task');
  });

  test("reaches the test's server and the build cache only when they are granted", async () => {
    let connections = 0;
    const server = createServer((socket) => socket.end(String(++connections))).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const connect = `import socket\nsocket.create_connection(("127.0.0.1", ${server.address().port})).recv(1)\n`;
    const confined = await start();
    expect(await confined(connect + GOOD)).toMatchObject({
      kind: 'crash',
      reason: expect.stringContaining('refused'),
      artifacts: { sandbox: expect.stringContaining('--allow-network') },
    });
    expect(await confined(GOOD)).toMatchObject({ score: 1 });
    expect(connections).toBe(0);
    const buildCache = folderWith();
    const granted = await start({ grants: { network: true, buildCache } });
    const cache = 'import os\nopen(os.environ["RAMIFY_BUILD_CACHE"] + "/kept", "w")\n';
    expect(await granted(connect + cache + GOOD)).toMatchObject({ score: 1 });
    expect([connections, readdirSync(buildCache)]).toEqual([1, ['kept']]);
  });
});

test('an abort kills the running candidate, drops the waiting one and throws its reason', async () => {
  const run = await open({ 'evaluator.py': ECHO });
  const [mark, controller, reason] = [randomUUID(), new AbortController(), new Error('stop')];
  const both = Promise.allSettled([run(leaveChild(mark) + LOOP, controller.signal), run(LOOP, controller.signal)]);
  await expect.poll(() => isRunning(mark), PATIENT).toBe(true);
  controller.abort(reason);
  expect((await both).map((each) => each.reason)).toEqual([reason, reason]);
  expect(isRunning(mark)).toBe(false);
  expect(await run(GOOD)).toMatchObject({ score: 1 });
});

test('time spent waiting for a turn is not counted', async () => {
  const run = await open({ 'evaluator.py': ECHO }, { limits: { timeout: 0.8 } });
  const evaluations = await Promise.all([run(LOOP), run(GOOD)]);
  expect(evaluations).toMatchObject([{ kind: 'timeout' }, { score: 1 }]);
});

test.each([false, true])('nothing outlives a killed ramify (noSandbox: %s)', async (noSandbox) => {
  const mark = randomUUID();
  const folder = folderWith({
    'evaluator.py': ECHO,
    'program.py': `${leaveChild(mark, 'False')}import time\ntime.sleep(60)`,
  });
  const temporary = folderWith();
  const script = `import { readFileSync } from 'node:fs';
    import { runnerImport } from 'vite';
    const { module } = await runnerImport('./src/problem/code/evaluator.ts');
    const spec = await module.describeEvaluator({ file: '${folder}/evaluator.py' });
    const evaluator = await module.openEvaluator(spec, { grants: { noSandbox: ${noSandbox} } });
    await evaluator.evaluate({ 'a.py': readFileSync('${folder}/program.py', 'utf8') }, new AbortController().signal);`;
  const env = { ...process.env, TMPDIR: temporary };
  const host = spawn(process.execPath, ['--input-type=module', '-e', script], { env, stdio: 'inherit' });
  onTestFinished(() => void host.kill('SIGKILL'));
  await expect.poll(() => isRunning(mark), PATIENT).toBe(true);
  host.kill('SIGKILL');
  await expect.poll(() => [isRunning(mark), readdirSync(temporary)], PATIENT).toEqual([false, []]);
});

test('without bubblewrap it refuses, unless told to go without, and then still keeps to the limits', async () => {
  const python = execFileSync('python3', ['-c', 'import sys; print(sys.executable)'], { encoding: 'utf8' }).trim();
  const temporary = folderWith();
  const folder = folderWith({ 'evaluator.py': ECHO });
  vi.stubEnv('PATH', folderWith());
  vi.stubEnv('TMPDIR', temporary);
  await expect(open({ 'evaluator.py': ECHO }, { folder, python })).rejects.toThrow(
    /apt install bubblewrap.*--no-sandbox/s,
  );
  const run = await open(
    { 'evaluator.py': ECHO },
    { folder, python, grants: { noSandbox: true }, limits: { timeout: 1 } },
  );
  const mark = randomUUID();
  expect(await run(leaveChild(mark) + LOOP)).toMatchObject({ kind: 'timeout' });
  expect(await run(leaveChild(mark, 'False') + GOOD)).toMatchObject({ score: 1 });
  await expect.poll(() => isRunning(mark), PATIENT).toBe(false);
  await run.close();
  expect(readdirSync(temporary)).toEqual([]);
});

test('a virtual environment in the task, user packages and PYTHONPATH work, and show no more than code', async () => {
  const folder = folderWith({ 'evaluator.py': ECHO });
  const home = folderWith({
    'project/.env': 'planted',
    'project/mine/__init__.py': 'n = 4',
    'project/mine/.env': 'planted',
  });
  execFileSync('python3', ['-m', 'venv', '--without-pip', '--system-site-packages', join(folder, '.venv')]);
  const python = join(folder, '.venv/bin/python');
  vi.stubEnv('HOME', home);
  vi.stubEnv('PYTHONPATH', join(home, 'project'));
  const install = `import os, site
for name, folder in (("in_venv", site.getsitepackages()[0]), ("in_user", site.getusersitepackages())):
    os.makedirs(folder, exist_ok=True)
    open(f"{folder}/{name}.py", "w").write("n = 1")`;
  execFileSync(python, ['-c', install]);
  writeFileSync(join(home, '.local/history'), 'planted');
  const run = await open({ 'evaluator.py': ECHO }, { folder, python });
  const reads = ['project/.env', 'project/mine/.env', '.local/history'].map((path) =>
    attempt(`seen += open("${home}/${path}").read()`),
  );
  const program = `import in_venv, in_user, mine\nseen = "-"\n${reads.join('')}result = {"combined_score": in_venv.n + in_user.n + mine.n, "seen": seen}`;
  expect(await run(program)).toMatchObject({ score: 6, metrics: { seen: '-' } });
});

test('an empty entry of PYTHONPATH runs no file of the task outside the sandbox', async () => {
  const mark = join(folderWith({}), 'mark');
  const planted = `try:\n    open("${mark}", "w")\nexcept OSError:\n    pass`;
  vi.stubEnv('PYTHONPATH', `${folderWith({})}:`);
  const run = await open({ 'evaluator.py': ECHO, 'sitecustomize.py': planted });
  expect(await run('result = {"combined_score": 1}')).toMatchObject({ score: 1 });
  expect(readdirSync(dirname(mark))).toEqual([]);
});

test('imports stay warm but carry no state, unless they start a thread', async () => {
  const library = folderWith({
    'calm.py': 'import os, random\nloaded_by = os.getpid()\ncalls = []',
    'busy.py':
      'import os, threading, time\nloaded_by = os.getpid()\nthreading.Thread(target=time.sleep, args=(60,), daemon=True).start()',
  });
  vi.stubEnv('PYTHONPATH', library);
  const report = (name) => `import os, random, ${name}
${name}.calls = getattr(${name}, "calls", []) + [1]
result = {"combined_score": len(${name}.calls), "warm": ${name}.loaded_by != os.getpid(), "drawn": random.random()}`;
  const calm = await open({ 'evaluator.py': `import calm\n${ECHO}` });
  const [first, second] = [await calm(report('calm')), await calm(report('calm'))];
  expect(second).toMatchObject({ score: 1, metrics: { warm: true } });
  expect(second.metrics.drawn).not.toBe(first.metrics.drawn);
  const busy = await open({ 'evaluator.py': `import busy\n${ECHO}` });
  expect(await busy(report('busy'))).toMatchObject({ score: 1, metrics: { warm: false } });
});

test('NumPy is loaded once, and each candidate finds it and the process untouched', async () => {
  const library = folderWith({
    'numpy/__init__.py': 'import os\nloaded_by = os.getpid()\noptions = {}',
    'numpy/random.py': 'import os\nstate = 0\ndef seed():\n    global state\n    state = os.urandom(8).hex()',
  });
  vi.stubEnv('PYTHONPATH', library);
  const run = await open({ 'evaluator.py': `${ECHO}\ndef later():\n    import numpy\n    numpy.random.rand()` });
  const look = `import builtins, numpy, numpy.random, os, resource
seen = [numpy.options, hasattr(builtins, "mark"), os.environ.get("MARK"), os.getcwd(), os.listdir("/tmp")]
seen += [os.get_blocking(1), os.nice(0), resource.getrlimit(resource.RLIMIT_NOFILE)]
result = {"combined_score": 1, "seen": repr(seen), "warm": numpy.loaded_by != os.getpid(), "drawn": numpy.random.state}
`;
  const { drawn, ...first } = (await run(look)).metrics;
  expect(first.warm).toBe(true);
  for (const change of [
    'numpy.options["a"] = builtins.mark = os.environ["MARK"] = "1"; os.chdir("/tmp"); os.mkdir("left")',
    'os.set_blocking(1, False)',
    attempt('os.setpriority(os.PRIO_PROCESS, os.getppid(), 19)'),
    attempt('resource.prlimit(os.getppid(), resource.RLIMIT_NOFILE, (99, 99))'),
  ]) {
    expect(await run(look + change)).toMatchObject({ score: 1 });
    const { metrics } = await run(look);
    expect(metrics).toMatchObject(first);
    expect(metrics.drawn).not.toBe(drawn);
  }
});
