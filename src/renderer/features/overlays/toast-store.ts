import { create } from 'zustand';
import { messageOf } from '../../../shared/errors.ts';

const MAX_TOASTS = 3;
const TOAST_MILLISECONDS = 15_000;

export const useToasts = create<string[]>(() => []);
const timers = new Map<string, ReturnType<typeof setTimeout>>();

export function dismissToast(message: string): void {
  clearTimeout(timers.get(message));
  timers.delete(message);
  useToasts.setState((messages) => messages.filter((other) => other !== message), true);
}

/** Lets an operation run, and tells the user if it fails. */
export function attempt(operation: Promise<unknown>): void {
  operation.catch((error: unknown) => {
    const message = messageOf(error);
    dismissToast(message);
    useToasts.setState((messages) => [...messages, message].slice(-MAX_TOASTS), true);
    timers.set(message, setTimeout(dismissToast, TOAST_MILLISECONDS, message));
  });
}
