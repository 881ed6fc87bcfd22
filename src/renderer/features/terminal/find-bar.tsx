import type { Terminal } from '@xterm/xterm';
import { clsx } from 'clsx';
import { CaseSensitive, ChevronDown, ChevronUp, Regex, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { create } from 'zustand';
import { messageOf } from '../../../shared/errors.ts';
import { IconButton } from '../../ui/button.tsx';
import { Finder, type Found, MAX_MATCHES } from './finder.ts';

interface Query {
  text: string;
  matchCase: boolean;
  isRegex: boolean;
}

/** Shared by all terminals, so that one search can be tried in several. */
const useQuery = create<Query>(() => ({ text: '', matchCase: false, isRegex: false }));

function patternOf({ text, matchCase, isRegex }: Query): { pattern?: RegExp; error?: string } {
  // Agents put no-break spaces where they mean plain ones.
  const source = isRegex ? text : text.replace(/[^\w\s]/g, '\\$&').replaceAll(' ', '[ \\xa0]');
  try {
    return text ? { pattern: new RegExp(source, matchCase ? 'g' : 'gi') } : {};
  } catch (error) {
    return { error: messageOf(error).split(': ').at(-1) };
  }
}

function summaryOf({ index, count }: Found): string {
  if (count === 0) return 'No matches';
  return `${(index + 1).toLocaleString('en')} of ${count.toLocaleString('en')}${count === MAX_MATCHES ? '+' : ''}`;
}

export interface FindBarProps {
  terminal: Terminal;
  /** A new number each time that the user asks for the bar. */
  request: number;
  onClose(): void;
}

export function FindBar({ terminal, request, onClose }: FindBarProps): ReactNode {
  const field = useRef<HTMLInputElement>(null);
  const finder = useRef<Finder>(null);
  const query = useQuery();
  const { pattern, error } = useMemo(() => patternOf(query), [query]);
  const [found, setFound] = useState<Found>({ index: 0, count: 0 });

  useEffect(() => {
    const created = (finder.current = new Finder(terminal, setFound));
    return () => created.dispose();
  }, [terminal]);
  useEffect(() => finder.current?.search(pattern), [terminal, pattern]);

  useEffect(() => {
    const selected = terminal.getSelection().trim();
    if (selected && !selected.includes('\n') && !useQuery.getState().isRegex)
      useQuery.setState({ text: selected });
    terminal.clearSelection();
    field.current?.focus();
    // By then the field holds the selected text.
    queueMicrotask(() => field.current?.select());
  }, [terminal, request]);

  const toggleCase = (): void => useQuery.setState({ matchCase: !query.matchCase });
  const toggleRegex = (): void => useQuery.setState({ isRegex: !query.isRegex });
  function close(): void {
    finder.current?.selectCurrent();
    onClose();
  }

  function takeKey(event: KeyboardEvent): void {
    const { key, code, altKey, shiftKey, target, nativeEvent } = event;
    if (nativeEvent.isComposing) return;
    const inField = target === field.current;
    if (key === 'Escape') close();
    else if (inField && key === 'Enter') finder.current?.step(shiftKey ? -1 : 1);
    else if (key === 'ArrowUp' || key === 'ArrowDown') finder.current?.step(key === 'ArrowUp' ? 1 : -1);
    else if (altKey && code === 'KeyC') toggleCase();
    else if (altKey && code === 'KeyR') toggleRegex();
    else return;
    event.preventDefault();
  }

  const pressed = (on: boolean): object => ({
    'aria-pressed': on,
    className: clsx(on && 'bg-selected text-ink!'),
  });
  const stepper = (by: 1 | -1): object => ({
    disabled: found.count === 0,
    className: 'disabled:opacity-50',
    onClick: () => finder.current?.step(by),
  });
  return (
    <div
      role="search"
      aria-label="Find in terminal"
      className="popup absolute top-2 right-4 z-20 w-96 max-w-[calc(100%-24px)] p-1 has-[input:focus]:border-accent"
      onKeyDown={takeKey}
      // A click on a button leaves the keyboard in the field.
      onMouseDown={(event) => event.target !== field.current && event.preventDefault()}
    >
      <div className="flex flex-wrap items-center justify-end gap-0.5">
        <input
          ref={field}
          aria-label="Find"
          aria-invalid={!!error}
          placeholder="Find"
          value={query.text}
          className="h-6 w-20 grow px-1.5 outline-none"
          onChange={(event) => useQuery.setState({ text: event.target.value })}
        />
        <span role="status" className="px-1 text-xs whitespace-nowrap text-muted tabular-nums">
          {pattern && summaryOf(found)}
        </span>
        <IconButton
          icon={CaseSensitive}
          label="Match case"
          title="Match case (Alt+C)"
          onClick={toggleCase}
          {...pressed(query.matchCase)}
        />
        <IconButton
          icon={Regex}
          label="Regular expression"
          title="Regular expression (Alt+R)"
          onClick={toggleRegex}
          {...pressed(query.isRegex)}
        />
        <IconButton icon={ChevronUp} label="Older match" title="Older match (Enter)" {...stepper(1)} />
        <IconButton
          icon={ChevronDown}
          label="Newer match"
          title="Newer match (Shift+Enter)"
          {...stepper(-1)}
        />
        <IconButton icon={X} label="Close find" title="Close (Esc)" onClick={close} />
      </div>
      {error && (
        <p role="alert" className="px-1.5 py-0.5 text-xs text-failed">
          {error}
        </p>
      )}
    </div>
  );
}
