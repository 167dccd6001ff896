import type { RedisOptions } from 'ioredis';
import { InputError } from '../../common/errors.ts';
import { readText } from '../../common/files.ts';

export interface Address {
  /** Safe to print: it has no user name and no password. */
  readonly label: string;
  readonly options: RedisOptions;
}

const TLS_FILES = ['ca', 'cert', 'key'];
const FORM =
  'The queue must be written as redis://HOST:PORT, or in full rediss://USER:PASSWORD@HOST:PORT/DATABASE?ca=FILE. ' +
  'Percent-encode a password that has one of / ? # %, or give it in RAMIFY_QUEUE_PASSWORD.';

/** No message shows the URL, as a faulty one may have its password anywhere. */
export function parseAddress(text: string): Address {
  const url = URL.parse(text.trim());
  const scheme = /^(?:redis|valkey)(s?):$/.exec(url?.protocol ?? '');
  if (!url?.hostname || !scheme || url.hash || !/^\/?\d{0,5}$/.test(url.pathname) || url.search.includes('@'))
    throw new InputError(FORM);
  const isTls = scheme[1] === 's';
  const files = [...url.searchParams];
  if (files.some(([name]) => !isTls || !TLS_FILES.includes(name)))
    throw new InputError("The queue's URL takes only ?ca=FILE, &cert=FILE and &key=FILE, and only with rediss://.");
  const [user, secret] = [url.username, url.password].map(decoded);
  const inEnvironment = process.env.RAMIFY_QUEUE_PASSWORD;
  // As for redis-cli, a lone word before the @ is the password.
  const [username, password] = secret || inEnvironment ? [user, secret || inEnvironment] : [undefined, user];
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const pems = Object.fromEntries(files.map(([name, path]) => [name, readText(path, 1)]));
  // Hosted services tell their customers apart by the name in the handshake, which an IP address cannot be.
  const servername = /^[\d.]+$|:/.test(host) ? undefined : host;
  return {
    label: `${url.protocol}//${url.host}${url.pathname.replace(/\/$/, '')}`,
    options: {
      host,
      port: Number(url.port || 6379),
      db: Number(url.pathname.slice(1)),
      username: username || undefined,
      password: password || undefined,
      tls: isTls ? { ...pems, servername } : undefined,
    },
  };
}

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    throw new InputError(FORM);
  }
}
