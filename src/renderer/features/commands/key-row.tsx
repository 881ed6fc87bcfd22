import { clsx } from 'clsx';
import { Plus, RotateCcw } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { messageOf } from '../../../shared/errors.ts';
import type { KeyScope } from '../../../shared/keys.ts';
import { isMac } from '../../bridge.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { setEdit } from '../overlays/keyboard.ts';
import { saveConfig } from '../settings/config-store.ts';
import { useWorkspace } from '../workspace/store.ts';
import { keysOf, useKeymap } from './bindings.ts';
import type { Command } from './command.ts';
import { type KeyChange, planKeys, planReset } from './key-edits.ts';
import { configName, refusalFor, SCOPES } from './keymap.ts';
import { acceleratorOf, formatAccelerator, isTerminalKey } from './keys.ts';

export const KEY_COLUMNS =
  'grid grid-cols-[minmax(0,5fr)_minmax(0,3.4fr)_minmax(0,3fr)] items-center gap-x-3 px-3.5';
const CHIP =
  'h-6 min-w-6 shrink-0 rounded-sm px-1.5 text-xs whitespace-nowrap focus-visible:-outline-offset-1';
const WHERE = { window: 'anywhere', sidebar: 'in the sidebar' };

/** The key that is being replaced, or none while one is added. */
interface Slot {
  scope: KeyScope;
  old?: string;
}

const shown = (keys: string): string => formatAccelerator(keys, isMac);

/** Takes the next press, while no shortcut runs. */
function Recorder({
  id,
  onKeys,
  onCancel,
}: {
  id: string;
  onKeys(keys: string): void;
  onCancel(): void;
}): ReactNode {
  useEffect(() => {
    setEdit({ kind: 'keys', id });
    return () => setEdit(null);
  }, [id]);

  function onKeyDown(event: KeyboardEvent): void {
    const keys = acceleratorOf(event.nativeEvent);
    if (keys === 'Tab' || keys === 'Shift+Tab') return;
    event.preventDefault();
    event.stopPropagation();
    if (keys === 'Esc') onCancel();
    else if (keys && !event.repeat) onKeys(keys);
  }

  return (
    <input
      autoFocus
      readOnly
      aria-label="Press the new keys"
      placeholder="Press keys"
      className={clsx(CHIP, 'w-20 bg-terminal outline-[1.5px] -outline-offset-1 outline-accent')}
      onKeyDown={onKeyDown}
    />
  );
}

/** A command with its keys, each of which is changed by pressing another. */
export function KeyRow({ command }: { command: Command }): ReactNode {
  useKeymap();
  const row = useRef<HTMLDivElement>(null);
  const name = configName(command);
  const isChanged = useWorkspace(({ settings }) => SCOPES.some((scope) => settings.keys?.[scope][name]));
  const [slot, setSlot] = useState<Slot>();
  const [clash, setClash] = useState<KeyChange>();
  const [note, setNote] = useState<{ text: string; isError: boolean }>();

  function show(next?: Slot): void {
    setSlot(next);
    setClash(undefined);
    setNote(undefined);
  }

  /** The focus moves first, as the control that has it is about to go. */
  function close(): void {
    row.current?.focus();
    show();
  }

  function apply(change: KeyChange, isAgreed = false): void {
    close();
    if (change.taken.length > 0 && !isAgreed) return setClash(change);
    saveConfig(change.edits).catch((error: unknown) => setNote({ text: messageOf(error), isError: true }));
  }

  function record({ scope, old }: Slot, keys: string): void {
    const refusal = refusalFor({ command, scope, keys }, isMac);
    if (refusal) return setNote({ text: `${shown(keys)} ${refusal}.`, isError: true });
    apply(planKeys(command, scope, old, keys));
    if (scope === 'window' && isTerminalKey(keys))
      setNote({ text: `Programs in a terminal will not get ${shown(keys)}.`, isError: false });
  }

  function cell(scope: KeyScope): ReactNode {
    if (scope === 'window' && command.sidebarOnly) return <span key={scope} />;
    const control = (old?: string): ReactNode =>
      slot?.scope === scope && slot.old === old ? (
        <Recorder key="recorder" id={name} onKeys={(keys) => record(slot, keys)} onCancel={close} />
      ) : old ? (
        <button
          key={old}
          type="button"
          aria-label={`Change ${shown(old)}, ${WHERE[scope]}`}
          className={clsx(CHIP, 'bg-selected hover:bg-line-strong')}
          onClick={() => show({ scope, old })}
        >
          {shown(old)}
        </button>
      ) : (
        <IconButton
          key="add"
          icon={Plus}
          label={`Add a key ${WHERE[scope]}`}
          className="*:size-3!"
          onClick={() => show({ scope })}
        />
      );
    return (
      <div key={scope} className="flex flex-wrap gap-1">
        {[...keysOf(command, scope), undefined].map(control)}
      </div>
    );
  }

  return (
    <div
      ref={row}
      role="group"
      aria-label={command.label}
      tabIndex={-1}
      className={clsx(KEY_COLUMNS, 'gap-y-1.5 py-1.5 -outline-offset-1')}
      onBlur={({ currentTarget, relatedTarget }) =>
        currentTarget.contains(relatedTarget) || setSlot(undefined)
      }
    >
      <div className="flex min-h-6 items-center gap-1">
        <span title={`${name} in config.toml`} className="leading-4">
          {command.label}
        </span>
        {isChanged && (
          <IconButton
            icon={RotateCcw}
            label="Reset"
            className="*:size-3!"
            onClick={() => apply(planReset(command))}
          />
        )}
      </div>
      {SCOPES.map(cell)}
      {(slot ?? clash ?? note) && (
        <div className="col-span-full flex min-h-7 items-center gap-2 text-sm">
          <p
            role="status"
            className={clsx('flex-1 wrap-anywhere', note?.isError ? 'text-failed' : 'text-muted')}
          >
            {clash?.taken
              .map((one) => `${shown(one.keys)} is the key of “${one.command.label}”.`)
              .join(' ') ??
              note?.text ??
              'Press the new keys. Esc cancels.'}
          </p>
          {slot?.old && (
            <Button onClick={() => apply(planKeys(command, slot.scope, slot.old))}>Remove this key</Button>
          )}
          {clash && (
            <Button autoFocus variant="primary" onClick={() => apply(clash, true)}>
              Use it here
            </Button>
          )}
          {(slot ?? clash) && <Button onClick={close}>Cancel</Button>}
        </div>
      )}
    </div>
  );
}
