import { create } from 'zustand';
import { messageOf } from '../../../shared/errors.ts';

const MAX_TOASTS = 3;
const TOAST_MILLISECONDS = { done: 15_000, hint: 5000, error: 15_000 };

export interface Toast {
  message: string;
  kind: 'done' | 'hint' | 'error';
  /** `command` is the id of one that does the same, whose keys are then shown. */
  action?: { label: string; command?: string; run(): void };
}

export const useToasts = create<Toast[]>(() => []);
const timers = new Map<string, ReturnType<typeof setTimeout>>();

export function dismissToast(message: string): void {
  clearTimeout(timers.get(message));
  timers.delete(message);
  useToasts.setState((toasts) => toasts.filter((other) => other.message !== message), true);
}

function show(toast: Toast): void {
  dismissToast(toast.message);
  useToasts.setState((toasts) => [...toasts, toast].slice(-MAX_TOASTS), true);
  timers.set(toast.message, setTimeout(dismissToast, TOAST_MILLISECONDS[toast.kind], toast.message));
}

/** Tells of something that was done and that the window does not otherwise show. */
export function announce(message: string, action?: Toast['action']): void {
  show({ message, kind: 'done', action });
}

/** Says why a key did nothing. */
export function explain(message: string): void {
  show({ message, kind: 'hint' });
}

/** Lets an operation run, and tells the user if it fails. */
export function attempt(operation: Promise<unknown>): void {
  operation.catch((error: unknown) => show({ message: messageOf(error), kind: 'error' }));
}
