// Steps for the stand-in agent that look like a coding agent's output.
import { styleText } from 'node:util';

/** A step of scripts/stand-in/agent.mjs. */
export interface SceneStep {
  print?: string;
  say?: string;
  activity?: string;
  /** Milliseconds. */
  work?: number;
  ask?: string;
  question?: string;
  error?: string;
  done?: 'ok' | 'fail';
  summary?: string;
  exit?: number;
}

const paint = (style: Parameters<typeof styleText>[0], text: string): string =>
  styleText(style, text, { validateStream: false });

const COLOR_OF_MARK: Record<string, 'green' | 'red'> = { '+': 'green', '✓': 'green', '-': 'red', '✗': 'red' };

/** A tool call and its output. A line that starts with +, -, ✓ or ✗ is coloured. */
export function toolUse(tool: string, subject: string, ...output: string[]): SceneStep {
  const lines = output.map((line) => `  ${paint(COLOR_OF_MARK[line[0] ?? ''] ?? 'dim', line)}`);
  return {
    print: [`${paint('blue', '●')} ${paint('bold', tool)} ${paint('cyan', subject)}`, ...lines].join('\n'),
  };
}
