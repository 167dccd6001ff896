import type { Checked, Program } from '../lineage/candidate.ts';
import type { LanguageSpec } from '../lineage/run.ts';

/** What a program is. Typed primitive sets and real source code both stand behind this. */
export interface Language {
  readonly spec: LanguageSpec;
  /** Named programs that a chain can start from. */
  readonly starts: Readonly<Record<string, string>>;
  /** The rules of the language, for a prompt. */
  readonly description: string;
  /** Never throws on bad text. */
  parse(text: string): Checked<Program>;
  /** The sequence over which edit distance is taken. */
  tokens(program: Program): readonly string[];
}
