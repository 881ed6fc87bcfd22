import type { ReactNode } from 'react';
import { MAX_SHOWN_BYTES } from '../../../shared/changes.ts';
import type { Shown } from './store.ts';

function size(bytes: number): string {
  if (bytes < 1024) return `${bytes} bytes`;
  return bytes < 2 ** 20 ? `${Math.round(bytes / 1024)} KB` : `${(bytes / 2 ** 20).toFixed(1)} MB`;
}

const change = (...sides: (string | undefined)[]): string => sides.filter(Boolean).join(' → ');

function describe({ file, content }: Shown): string | undefined {
  switch (content.kind) {
    case 'failed':
      return content.cause;
    case 'submodule':
      return `A repository of its own, at ${change(file.blobs.old?.slice(0, 8), file.blobs.new?.slice(0, 8))}.`;
    case 'binary':
    case 'huge': {
      const sizes = change(
        ...[content.bytes.old, content.bytes.new].map((bytes) => (bytes === undefined ? bytes : size(bytes))),
      );
      return content.kind === 'binary'
        ? `A binary file: ${sizes}.`
        : `Files over ${size(MAX_SHOWN_BYTES)} are not shown (${sizes}). Press e to open it in your editor.`;
    }
    case 'text':
      if (file.status === 'unchanged') return 'This file has no changes now. It is listed for its comments.';
      if (file.blobs.old === file.blobs.new) return 'Its content is the same.';
      return content.old === '' && content.new === '' ? 'An empty file.' : undefined;
    default:
      return undefined;
  }
}

/** What stands in for lines where a change has none. */
export function OtherContent({ shown }: { shown: Shown }): ReactNode {
  const { content } = shown;
  const text = describe(shown);
  if (content.kind !== 'image')
    return text && <p className="p-6 text-center font-sans text-base wrap-anywhere text-muted">{text}</p>;
  return (
    <div className="flex justify-center gap-4 p-4 font-sans">
      {Object.entries({ Before: content.old, After: content.new }).map(
        ([label, url]) =>
          url && (
            <figure key={label} className="min-w-0">
              <figcaption className="mb-1 text-xs text-faint">{label}</figcaption>
              <img
                src={url}
                alt={label}
                className="border bg-[repeating-conic-gradient(var(--color-selected)_0_25%,transparent_0_50%)] bg-size-[16px_16px]"
              />
            </figure>
          ),
      )}
    </div>
  );
}
