import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { Redis } from 'ioredis';
import { expect, test, vi } from 'vitest';
import { InputError, study, worker } from '../../src/index.ts';
import { parseAddress } from '../../src/run/queue/address.ts';
import { freePort } from '../support/redis.ts';
import { scratch } from '../support/scratch.ts';
import { PASSWORD, until } from './cluster.ts';
import { startQueue } from './support.ts';

test('any password comes through a URL whole, and is in no label', () => {
  fc.assert(
    fc.property(fc.string({ minLength: 1, unit: 'grapheme' }), (password) => {
      const { label, options } = parseAddress(`rediss://me:${encodeURIComponent(password)}@head:7000/2`);
      expect(label).toBe('rediss://head:7000/2');
      expect(options).toMatchObject({ username: 'me', password, db: 2, tls: { servername: 'head' } });
    }),
  );
  expect(parseAddress('valkey://word@[::1]').options).toMatchObject({ host: '::1', port: 6379, password: 'word' });
});

test.each([
  'head:6379',
  'http://:secret@head',
  'redis://:secret/x@head',
  'redis://me:12/secret@head',
  'redis://me:12#secret@head',
  'redis://me:12?secret@head',
  'redis://:secret%@head',
  'redis://head?password=secret',
])('%s is refused without being shown', (url) => {
  expect(() => parseAddress(url)).toThrow(InputError);
  expect(() => parseAddress(url)).not.toThrow(/secret/);
});

test('a run works over TLS with a password, and is told what is wrong with either', async () => {
  const keys = scratch();
  const certify = (name, ...more) =>
    execFileSync(
      'openssl',
      `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=${name} -keyout ${name}.key -out ${name}.pem`
        .split(' ')
        .concat(more),
      { cwd: keys, stdio: 'pipe' },
    );
  certify('ca');
  certify('server', '-CA', 'ca.pem', '-CAkey', 'ca.key', '-addext', 'subjectAltName=IP:127.0.0.1');
  const [ca, cert, key] = ['ca.pem', 'server.pem', 'server.key'].map((name) => join(keys, name));
  const queue = await startQueue({}, (port) => [
    ...['--port', 0, '--tls-port', port, '--requirepass', PASSWORD],
    ...['--tls-cert-file', cert, '--tls-key-file', key, '--tls-ca-cert-file', ca],
  ]);
  const [host, files] = [`127.0.0.1:${queue.redis.port}`, `?ca=${ca}&cert=${cert}&key=${key}`];
  const faults = [
    [`rediss://:${PASSWORD}@${host}`, /\?ca=FILE/],
    [`rediss://:${PASSWORD}@${host}?ca=${ca}`, /\?cert=FILE/],
    [`redis://:${PASSWORD}@${host}`, /write rediss:/],
    [`rediss://:${PASSWORD}x@${host}${files}`, /refused the user name or the password/],
    [`rediss://${host}${files}`, /wants a password/],
    [`rediss://:${PASSWORD}@${host}/99${files}`, /DB index/],
    [`redis://:${PASSWORD}@127.0.0.1:${await freePort()}`, /that the server is running/],
  ];
  for (const [url, advice] of faults) {
    const error = await queue.evolve({ out: join(queue.folder, 'out') }, { queue: url }).catch((error) => error);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(advice);
    expect(error.message).not.toContain(PASSWORD);
  }
  expect(existsSync(join(queue.folder, 'out'))).toBe(false);

  await queue.addWorker({ queue: `rediss://:${PASSWORD}@${host}/3${files}` });
  vi.stubEnv('RAMIFY_QUEUE_PASSWORD', PASSWORD);
  expect((await queue.evolve({}, { queue: `rediss://${host}/3${files}` })).runs[0].best.score).toBe(3);
});

test('a worker of another version is named, and not counted on', async () => {
  const queue = await startQueue();
  const stop = new AbortController();
  const running = queue.evolve({}, { signal: stop.signal });
  const client = new Redis(queue.redis.url);
  await until(() => client.publish('ramify:0:runs', JSON.stringify({ from: 'other', version: '9.9.9', body: {} })));
  await client.publish('ramify:0:runs', 'not JSON');
  client.disconnect();
  await until(() => queue.said.length === 2);
  stop.abort();
  await running;
  expect(queue.said.join('\n')).toMatch(/Workers with ramify 9\.9\.9 get no work.*No worker is connected/s);
});

test('a worker that may not read the jobs says so, and the run does not wait in silence', async () => {
  const queue = await startQueue({}, () => ['--user', 'blind', 'on', `>${PASSWORD}`, '&*', '+@all']);
  const stop = new AbortController();
  const hooks = { ...queue.hooks, signal: stop.signal };
  const ended = [worker({ queue: hooks.queue.replace('//', `//blind:${PASSWORD}@`) }, hooks), queue.evolve({}, hooks)];
  await until(() => /refuses to hand out jobs: NOPERM.*idle, but take no job/s.test(queue.said.join()));
  stop.abort();
  expect((await Promise.all(ended))[0]).toEqual({ jobs: 0 });
});

test('a file cannot name a queue', async () => {
  const folder = scratch({ 'study.yaml': `queue: redis://:${PASSWORD}@127.0.0.1\noperator: subtree\n` });
  await expect(study({ file: join(folder, 'study.yaml') })).rejects.toThrow(/^queue: name it with --queue[^@]*$/);
});
