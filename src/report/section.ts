export interface Figure {
  /** Fit for a file name, and unique in a report. */
  readonly name: string;
  readonly caption: string;
  /** A whole SVG document from one of the renderers in `figures/`. A page shows it unescaped. */
  readonly svg: string;
  /** It takes the page's whole width. */
  readonly isWide?: boolean;
}

export interface Column {
  readonly title: string;
  /** How its cells are set; plain text by default. */
  readonly kind?: 'number' | 'code';
}

export interface Table {
  /** Fit for a file name, and unique in a report. */
  readonly name: string;
  readonly caption: string;
  readonly columns: readonly Column[];
  readonly rows: readonly (readonly (string | number)[])[];
  /** A header and rows for export, where `rows` is rounded or cut short. */
  readonly data?: Table['rows'];
}

/** Text that is shown as it is, such as a program. */
export interface Listing {
  readonly title: string;
  readonly text: string;
  /** Its lines begin with `+`, `-` or `@`, or are unchanged. */
  readonly isDiff?: boolean;
}

/** A part of a report as plain data. All but the figures' SVG is text, which a page must escape. */
export interface Section {
  readonly heading: string;
  /** The finding in a sentence, set off from the rest. */
  readonly lead?: string;
  readonly listings?: readonly Listing[];
  /** Paragraphs. */
  readonly prose?: readonly string[];
  readonly list?: { readonly title: string; readonly items: readonly string[] };
  readonly figures?: readonly Figure[];
  readonly tables?: readonly Table[];
  /** Long texts, folded away at the end. */
  readonly appendices?: readonly Listing[];
}

/** What the terminal and the report both say. */
export interface Verdict {
  readonly headline: string;
  /** A search's result, one line each. */
  readonly listings?: readonly Listing[];
  readonly comparison?: Table;
  /** Formulas by error and size. */
  readonly front?: Table;
  readonly findings: readonly string[];
  readonly advice: readonly string[];
}

export function numberColumns(...titles: readonly string[]): Column[] {
  return titles.map((title) => ({ title, kind: 'number' }));
}
