export const SHARE_FORMATS = ['json', 'markdown'] as const;
/** `json` is agent-deck's share file, which can be imported and resumed. */
export type ShareFormat = (typeof SHARE_FORMATS)[number];

export const EXTENSIONS: Record<ShareFormat, string> = { json: 'json', markdown: 'md' };

/** One kind of thing that was masked. It never holds the value. */
export interface MaskedKind {
  kind: string;
  /** The places in which it stood. */
  count: number;
}

export interface ExportResult {
  format: ShareFormat;
  /** A name for the file, from the date and the masked title. */
  name: string;
  /** Where it was written; or else `text` holds it. */
  path?: string;
  text?: string;
  bytes: number;
  prompts: number;
  /** Absent when masking was turned off. */
  masked?: MaskedKind[];
}

/** What a share file says of itself. Each text is one clean line. */
export interface SharePreview {
  tool: string;
  title: string;
  exportedBy: string;
  exportedAt?: number;
  originalProject: string;
  prompts: number;
  firstPrompt: string;
}
