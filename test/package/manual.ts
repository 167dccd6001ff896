import { readdirSync, readFileSync } from 'node:fs';

const PAGES = ['README.md', ...readdirSync('docs').flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : []))];

/** Every fenced block of the manual. */
export const blocks = PAGES.flatMap((page) =>
  [...readFileSync(page, 'utf8').matchAll(/^```(\w*)\n(.*?)^```/gms)].map(([, kind, text]) => ({ page, kind, text })),
);

/** Every `ramify …` of a shell block, with its page. */
export const commands = blocks
  .filter(({ kind }) => kind === 'sh')
  .flatMap(({ page, text }) => [...text.matchAll(/^ramify .*?(?= +#|$)/gm)].map(([line]) => [line, page]));

const NEEDS_SERVER = /^ramify (view|worker)|--queue/;
const NEEDS_MODEL =
  /--model|--config|--method llm|^ramify (race|chain(?!.*subtree)|study(?!.*--dry-run)|evolve (?!\S+\.csv|--example (planets|forage|sum)))/;

export const isSelfContained = (line) => !NEEDS_MODEL.test(line) && !NEEDS_SERVER.test(line);

/** The files that the manual shows whole, under a comment with their name. */
export const shownFiles = Object.fromEntries(
  blocks.flatMap(({ text }) => {
    const name = /^# (\S+\.yaml)\n/.exec(text)?.[1];
    return name ? [[name, text]] : [];
  }),
);

/** The scripts that import ramify and need neither a model nor a server. */
export const scripts = blocks
  .filter(({ kind, text }) => kind === 'js' && text.includes("from 'ramify'") && !/model:|view\(|worker\(/.test(text))
  .map(({ page, text }) => [page, text]);
