import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';

export async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

export interface RedisServer {
  readonly port: number;
  readonly url: string;
  readonly pid: number;
  start(): Promise<void>;
  /** As `kill -9` does. */
  kill(): Promise<void>;
}

/** A server on a loopback port, which saves to `folder` only when told to. REDIS_SERVER can name `valkey-server`. */
export async function startRedis(folder: string, flags = (_port: number): unknown[] => []): Promise<RedisServer> {
  const port = await freePort();
  const args = ['--port', port, '--bind', '127.0.0.1', '--dir', folder, '--save', '', ...flags(port)].map(String);
  let child: ReturnType<typeof spawn>;
  const server = {
    port,
    url: `redis://127.0.0.1:${port}`,
    get pid(): number {
      return child.pid!;
    },
    start: (): Promise<void> =>
      new Promise((resolve, reject) => {
        let log = '';
        child = spawn(process.env.REDIS_SERVER ?? 'redis-server', args, { stdio: ['ignore', 'pipe', 'inherit'] });
        child.on('error', reject).on('exit', () => reject(new Error(`Redis did not start:\n${log}`)));
        child.stdout!.on('data', (text) => {
          log += text;
          if (log.includes('Ready to accept connections')) resolve();
        });
      }),
    async kill(): Promise<void> {
      if (child.kill('SIGKILL')) await once(child, 'exit');
    },
  };
  await server.start();
  return server;
}
