import { Minus, Plus, SquarePen, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../../ui/button.tsx';
import { keyText } from '../commands/key-text.ts';
import { discard, markViewed, openInEditor, toggleStaged } from './actions.ts';
import { DiffView } from './diff-view.tsx';
import { selectedFile, useReview } from './store.ts';

/** The selected file: what can be done to it, and its diff. */
export function FileView(): ReactNode {
  const file = useReview(selectedFile);
  const shown = useReview((review) => review.shown);
  if (!file) return null;
  const name = `${file.oldPath ? `${file.oldPath} → ` : ''}${file.path}`;
  const stage = file.staging === 'staged' ? 'Unstage' : 'Stage';
  return (
    <div className="flex min-h-0 min-w-0 flex-1 flex-col bg-terminal">
      <div className="flex h-8 shrink-0 items-center gap-0.5 border-b pr-1.5 pl-3 text-sm">
        <span title={name} dir="rtl" className="truncate font-medium">
          <bdi dir="ltr">{name}</bdi>
        </span>
        <span className="ml-1.5 flex-1 whitespace-nowrap text-faint">{file.modeChange}</span>
        {file.staging && (
          <>
            <IconButton
              icon={Undo2}
              label="Discard"
              title={`Discard uncommitted changes (${keyText('Mod+Backspace')})`}
              onClick={() => discard(file)}
            />
            <IconButton
              icon={stage === 'Stage' ? Plus : Minus}
              label={stage}
              title={`${stage} (s)`}
              onClick={() => toggleStaged(file)}
            />
          </>
        )}
        {file.blobs.new && (
          <IconButton
            icon={SquarePen}
            label="Open in editor"
            title="Open in editor (e)"
            onClick={openInEditor}
          />
        )}
        <label
          title="Mark as viewed (v)"
          className="flex h-6 items-center gap-1.5 rounded-sm px-1.5 text-muted hover:bg-selected"
        >
          <input
            type="checkbox"
            className="accent-accent"
            checked={!!file.isViewed}
            onChange={() => markViewed(file)}
          />
          Viewed
        </label>
      </div>
      {shown?.file.path === file.path && <DiffView key={file.path} shown={shown} />}
    </div>
  );
}
