import { isBlank, type Lines } from './lines.ts';

const FILE_NAME = /(?<![\w./-])[\w./-]*\w\.[a-z][\w+]{0,4}(?![\w(])/gi;
const FENCE_ALONE = /^\s*(```+|~~~+)[\w+#-]*\s*$|^\s*<(DIFF|CODE)>\s*$/i;

/** The project's file that the last of these lines names, fences aside. */
export function fileNamedIn(lines: Lines, paths: readonly string[]): string | undefined {
  const line = labelLine(lines);
  const words = [...(line.match(FILE_NAME) ?? []), line.replace(/[\s*`:#=<>]/g, '')];
  const named = new Set(
    words.flatMap((word) =>
      paths.includes(word) ? [word] : paths.filter((path) => path.endsWith(`/${word}`) || word.endsWith(`/${path}`)),
    ),
  );
  return named.size === 1 ? [...named][0] : undefined;
}

/** The file name that the last of these lines consists of, be it the project's or not. */
export function bareFileName(lines: Lines): string | undefined {
  return /^\W*(?:(?:new )?file\W+)?([\w/-]+\.[a-z]{1,4})[\s*`:=<]*$/i.exec(labelLine(lines))?.[1];
}

function labelLine(lines: Lines): string {
  return lines.findLast((line) => !isBlank(line) && !FENCE_ALONE.test(line))?.slice(-300) ?? '';
}
