// Turns a prompt into the steps of a turn. The words are listed in docs/testing.md.

export const DONE_MARKER = '===AGENTDECK_DONE===';

const WORDS = [
  [/^say (.+)/, (text) => ({ say: text })],
  [/^work (\d+)(m?s)$/, (amount, unit) => ({ work: amount * (unit === 's' ? 1000 : 1) })],
  [/^work until (.+)/, (file) => ({ until: file })],
  [/^ask (.+)/, (command) => ({ ask: command })],
  [/^question (.+)/, (question) => ({ question })],
  [/^done (ok|fail)\b ?(.*)/, (status, summary) => ({ done: status, summary })],
  [/^no done$/, () => ({ done: null })],
  [/^error (.+)/, (message) => ({ error: message })],
  [/^exit (\d+)$/, (code) => ({ exit: Number(code) })],
];

function stepsOf(clause) {
  for (const [pattern, step] of WORDS) {
    const match = pattern.exec(clause.trim());
    if (match) return [step(...match.slice(1))];
  }
  return [];
}

/** `scenes` maps a prompt's first line to ready-made steps. */
export function plan(prompt, scenes) {
  const [firstLine] = prompt.trim().split('\n', 1);
  if (Object.hasOwn(scenes, firstLine)) return scenes[firstLine];

  const steps = firstLine.split(';').flatMap(stepsOf);
  if (steps.length === 0) steps.push({ say: `You said: ${firstLine.slice(0, 200)}` });
  const owesDone = prompt.includes(DONE_MARKER) && !steps.some((step) => 'done' in step);
  return owesDone ? [...steps, { done: 'ok', summary: 'Finished the task' }] : steps;
}
