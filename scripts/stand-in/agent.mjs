// A stand-in for a coding agent, for the demo and the tests. It calls no model and runs no command.
// Usage: agent.mjs [--program-status] [--scenes FILE.json] [--start-after FILE]
//   [--drop-enters N] [--think-until FILE] [--suggest TEXT]
import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { emitKeypressEvents } from 'node:readline';
import { setTimeout as pause } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { DONE_MARKER, plan } from './plan.mjs';
import * as screen from './screen.mjs';

const { bold, cyan, dim, green, red, yellow } = screen;
const { values: flags } = parseArgs({
  options: {
    'program-status': { type: 'boolean' },
    scenes: { type: 'string' },
    'start-after': { type: 'string' },
    'drop-enters': { type: 'string' },
    'think-until': { type: 'string' },
    suggest: { type: 'string' },
  },
});
const scenes = flags.scenes ? JSON.parse(readFileSync(flags.scenes, 'utf8')) : {};
const report = flags['program-status'] ? screen.reportStatus : () => {};
const PROMPT = `${dim('stand-in')} ${cyan('❯')} `;

let draft = '';
let entersToDrop = Number(flags['drop-enters'] ?? 0);
let suggestion = flags.suggest;
/** The text of a paste that is under way. */
let pasted;
/** Prompts that were sent during a turn. */
const queue = [];
/** Aborts the turn that is under way. */
let turn;
/** Answers the question that is up. */
let answer;
/** Takes the line that answers an open question. */
let takeLine;

async function fileAppears(file, signal) {
  while (!existsSync(file)) await pause(25, undefined, { signal });
}

function showBusy(activity) {
  report('working', activity);
  screen.showLive(`${yellow('✻ Working…')} ${dim('(esc to interrupt)')}`);
}

async function isAllowed(command) {
  screen.showLive(`${bold(yellow(`Run ${command}?`))} ${dim('(y/n, esc to interrupt)')} `);
  report('blocked', `Run ${command}`);
  const allowed = await new Promise((resolve) => (answer = resolve));
  answer = undefined;
  showBusy();
  screen.print(allowed ? `${green('✓')} Allowed: ${command}` : `${red('✗')} Denied: ${command}`);
  return allowed;
}

async function answerTo(question) {
  screen.showLive(`${bold(yellow(question))} ${dim('(type your answer)')} `);
  report('blocked', question, 'question');
  const line = await new Promise((resolve) => (takeLine = resolve));
  takeLine = undefined;
  draft = '';
  showBusy();
  screen.print(`${question} ${cyan(line)}`);
}

/** Plays a turn, and returns the status that it ends in. */
async function play(steps, signal) {
  let reply;
  for (const step of steps) {
    if (step.activity) showBusy(step.activity);
    if (step.print) screen.print(step.print);
    if (step.say) screen.print(`● ${(reply = step.say)}`);
    if (step.work) await pause(step.work, undefined, { signal });
    if (step.until) await fileAppears(step.until, signal);
    if (step.ask && !(await isAllowed(step.ask))) return ['idle'];
    if (step.question) await answerTo(step.question);
    if (step.done) screen.print(dim(`${DONE_MARKER} status=${step.done} summary=${step.summary}`));
    if (step.error) {
      screen.print(red(`Error: ${step.error}`));
      return ['error', step.error];
    }
    if (step.exit !== undefined) quit(step.exit);
  }
  return ['done', reply];
}

async function takeTurns() {
  while (queue.length > 0) {
    const prompt = queue.shift();
    if (flags['think-until']) {
      // It shows an empty prompt, and nothing of the message, until the file appears.
      screen.showLive(PROMPT);
      await fileAppears(flags['think-until']);
      rmSync(flags['think-until']);
    }
    screen.showLive(PROMPT + prompt);
    screen.keepLive();
    turn = new AbortController();
    showBusy();
    const status = await play(plan(prompt, scenes), turn.signal).catch((error) => {
      if (error.name !== 'AbortError') throw error;
      screen.print(red('Interrupted'));
      return ['idle'];
    });
    turn = undefined;
    screen.showLive(PROMPT + draft);
    report(...status);
  }
}

function submit() {
  if (!draft.trim() || entersToDrop-- > 0) return;
  if (process.env.STAND_IN_LOG) appendFileSync(process.env.STAND_IN_LOG, `${JSON.stringify(draft)}\n`);
  queue.push(draft);
  draft = '';
  if (!turn) void takeTurns();
}

function type(text) {
  if (answer) return;
  if (suggestion) screen.showLive(PROMPT);
  suggestion = undefined;
  draft += text;
  if (!turn) screen.appendLive(text);
}

function setDraft(text) {
  draft = text;
  if (!turn) screen.showLive(PROMPT + draft);
}

function quit(code) {
  screen.showLive('');
  process.stdout.write('\x1b[?2004l');
  process.exit(code);
}

function onKey(text, { name, ctrl, sequence }) {
  const cancels = name === 'escape' || (ctrl && name === 'c');
  if (name === 'paste-start') pasted = '';
  else if (name === 'paste-end') {
    type((pasted ?? '').replace(/\r\n?/g, '\n'));
    pasted = undefined;
  } else if (pasted !== undefined) pasted += sequence;
  else if (answer) {
    // Enter approves, as it does in the real agents.
    if (name === 'y' || name === 'return') answer(true);
    else if (name === 'n' || cancels) answer(false);
  } else if (takeLine && name === 'return') takeLine(draft);
  else if (turn && cancels) turn.abort();
  else if (ctrl && (name === 'c' || name === 'd')) quit(0);
  else if (ctrl && name === 'u') setDraft('');
  else if (name === 'backspace') setDraft([...draft].slice(0, -1).join(''));
  else if (name === 'return') submit();
  else if (text && !ctrl && name !== 'escape') type(text);
}

// What is typed before the prompt is up is lost, as it is in the real agents.
process.stdin.setRawMode(true).resume();
screen.print(`${bold(cyan('Stand-in agent'))} ${dim('· scripted, no model')}`);
if (flags['start-after']) await fileAppears(flags['start-after']);

emitKeypressEvents(process.stdin);
process.stdin.on('keypress', onKey);
process.stdout.write('\x1b[?2004h');
screen.showLive(PROMPT + (suggestion ? dim(suggestion) : ''));
report('idle');
