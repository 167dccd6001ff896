import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { HUB_URL, HubApiError, type ListFileEntry, listFiles, modelInfo } from '@huggingface/hub';

/** One revision of a model on the hub. */
export interface Repository {
  readonly name: string;
  readonly revision: string;
  readonly files: readonly ListFileEntry[];
  readJson(path: string): Promise<unknown>;
  /** Goes on from what `target` already holds, and checks the whole against the hub's checksum. */
  download(file: ListFileEntry, target: string, onProgress: (done: number, total: number) => void): Promise<void>;
}

export async function openRepository(name: string, pin: string | undefined, signal: AbortSignal): Promise<Repository> {
  const hubUrl = (process.env.HF_ENDPOINT || HUB_URL).replace(/\/+$/, '');
  const token = process.env.HF_TOKEN?.trim();
  const request: typeof fetch = (url, init) =>
    fetch(url, { ...init, signal, headers: { ...init?.headers, ...(token && { Authorization: `Bearer ${token}` }) } });
  const hub = { hubUrl, fetch: request };
  const revision = pin ?? (await modelInfo({ ...hub, name, revision: 'main', additionalFields: ['sha'] })).sha;
  const files: ListFileEntry[] = [];
  for await (const file of listFiles({ ...hub, repo: { type: 'model', name }, revision, recursive: true }))
    files.push(file);

  // The library's downloadFile demands an ETag, which mirrors may leave out.
  async function get(path: string, headers: Record<string, string> = {}): Promise<Response> {
    const url = `${hubUrl}/${name}/resolve/${revision}/${path.split('/').map(encodeURIComponent).join('/')}`;
    const response = await request(url, { headers });
    if (!response.ok) throw new HubApiError(url, response.status, undefined, `HTTP ${response.status} for ${path}`);
    return response;
  }

  const download: Repository['download'] = async ({ path, size, lfs }, target, onProgress) => {
    const held = statSync(target, { throwIfNoEntry: false })?.size ?? 0;
    if (held < size) {
      const response = await get(path, held ? { Range: `bytes=${held}-` } : {});
      let done = response.status === 206 ? held : 0;
      async function* counted(): AsyncGenerator<Uint8Array> {
        for await (const chunk of response.body!) {
          done += chunk.length;
          onProgress(done, size);
          yield chunk;
        }
      }
      await pipeline(counted, createWriteStream(target, { flags: done ? 'a' : 'w' }));
    }
    const hash = createHash('sha256');
    await pipeline(createReadStream(target), hash, { signal });
    if (statSync(target).size === size && (!lfs || hash.digest('hex') === lfs.oid)) return;
    await rm(target);
    throw new Error(`${path} arrived damaged`);
  };

  return { name, revision, files, download, readJson: async (path) => (await get(path)).json() };
}
