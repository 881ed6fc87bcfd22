import { say } from './steps.ts';
import type { Action, Step } from './steps.ts';
import { lastPrompt } from './wire.ts';
import type { Entry } from './wire.ts';

export interface Script {
  match: string | RegExp;
  steps: Step[];
  /** It is for an agent that has no tools, whose turns otherwise pass for requests for a title or a summary. */
  withoutTools?: boolean;
}

export function scriptFor(scripts: Script[], prompt: string): Script | undefined {
  return scripts.findLast(({ match }) =>
    typeof match === 'string' ? prompt.includes(match) : prompt.search(match) >= 0,
  );
}

const isAction = (step: Step): step is Action =>
  ['shell', 'question', 'subAgent', 'tool'].includes(step.type);

/** The reply to an unscripted prompt. Only the first line, as a later one may ask for the DONE line. */
export const echoOf = (prompt: string): string =>
  `You said: ${prompt.trim().split('\n', 1)[0]?.slice(0, 200)}`;

/**
 * The steps of the next reply, which ends at a tool call. The place in a script comes from the history alone,
 * so a retry gets the same reply, and any number of sessions can run one script at once.
 */
export function nextSteps(scripts: Script[], history: Entry[]): Step[] {
  const prompt = lastPrompt(history);
  const script = scriptFor(scripts, prompt);
  if (!script) return [say(echoOf(prompt))];

  const turn = history.slice(history.findLastIndex((entry) => entry.type === 'prompt'));
  let callsMade = turn.filter((entry) => entry.type === 'call').length;
  const reply: Step[] = [];
  for (const step of script.steps) {
    if (callsMade === 0) reply.push(step);
    if (isAction(step) && callsMade-- === 0) return reply;
  }
  // Some agents ask again after a reply with no text.
  return reply.some((step) => step.type === 'text') ? reply : [...reply, say('Done.')];
}
