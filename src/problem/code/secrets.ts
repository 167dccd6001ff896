import { readFileSync, statSync } from 'node:fs';
import { isFile, MEGABYTE } from '../../common/files.ts';

const SECRET_NAME =
  /^\.|\.(env|pem|key|p12|pfx|jks|keystore|ppk|kdbx|tfvars|tfstate)$|^id_(rsa|dsa|ecdsa|ed25519)|^(credentials?|secrets?|(\w+[_-])?api[_-]?keys?|(\w+[_-])?token|key)(\.(txt|json|ya?ml|toml|ini))?$|^(kaggle|service[_-]account.*|client_secret.*)\.json$/i;

const KNOWN_KEY =
  /-----BEGIN [A-Z ]*PRIVATE KEY|\b(sk-(?=[\w-]{0,80}\d)[\w-]{20}|AIza[\w-]{35}|(gh[pousr]|hf|gsk)_[A-Za-z0-9]{30}|github_pat_\w{30}|AKIA[A-Z0-9]{16}\b|xox[abp]-[\w-]{20})/;

const CONFIG = /\.(ya?ml|json5?|toml|ini|cfg|conf|properties|sh)$/i;
const SETTING = String.raw`(api[_-]?key|secret([_-]?access)?([_-]?key)?|password|(access|auth|api|hf)[_-]?token|^[ \t]*token)["']?\]?[ \t]*[:=]\s{0,40}`;
// References to the environment and placeholders are not keys.
const VALUE = String.raw`(?!your|dummy|placeholder|not[_-]needed|[\w-]{0,12}\.\.\.)[\w+/.@!-]{8,}`;
const KEY_IN_CONFIG = new RegExp(`${SETTING}["']?${VALUE}(?![\\w:])`, 'im');
const KEY_IN_CODE = new RegExp(`${SETTING}["']${VALUE}`, 'im');

/** Hidden files, such as `.env` and `.git`, and the usual names of key files. */
export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

/** The text of a file that is small enough to be code or a config; nothing for a data set. */
export function smallText(path: string): string {
  return statSync(path).size > MEGABYTE ? '' : readFileSync(path, 'utf8');
}

/** Whether the text has a key in a provider's own format. */
export function hasKnownKey(text: string): boolean {
  return KNOWN_KEY.test(text);
}

export function holdsKey(path: string): boolean {
  const text = smallText(path);
  return hasKnownKey(text) || (CONFIG.test(path) ? KEY_IN_CONFIG : KEY_IN_CODE).test(text);
}

export function isConfigWithKey(path: string): boolean {
  return CONFIG.test(path) && isFile(path) && holdsKey(path);
}
