export interface Figure {
  /** Fit for a file name, and unique in a report. */
  readonly name: string;
  readonly caption: string;
  /** A whole SVG document from one of the renderers in `figures/`. A page shows it unescaped. */
  readonly svg: string;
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
}

/** A part of a report as plain data. All but the figures' SVG is text, which a page must escape. */
export interface Section {
  readonly heading: string;
  /** The finding in a sentence, set off from the rest. */
  readonly lead?: string;
  /** Paragraphs. */
  readonly prose?: readonly string[];
  readonly list?: { readonly title: string; readonly items: readonly string[] };
  readonly figures?: readonly Figure[];
  readonly tables?: readonly Table[];
}

export function numberColumns(...titles: readonly string[]): Column[] {
  return titles.map((title) => ({ title, kind: 'number' }));
}
