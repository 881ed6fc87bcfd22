import type { IFunctionIdentifier, Terminal } from '@xterm/xterm';

/** Device attributes, status and cursor position, modes, version. */
const CSI_QUERIES: IFunctionIdentifier[] = [
  { final: 'c' },
  { prefix: '>', final: 'c' },
  { final: 'n' },
  { prefix: '?', final: 'n' },
  { intermediates: '$', final: 'p' },
  { prefix: '?', intermediates: '$', final: 'p' },
  { prefix: '>', final: 'q' },
];
const COLOUR_COMMANDS = [4, 10, 11, 12];

/** The host answers a program's queries, whether or not anyone views it. A second answer would arrive as typing. */
export function ignoreQueries({ parser }: Terminal): void {
  for (const query of CSI_QUERIES) parser.registerCsiHandler(query, () => true);
  parser.registerDcsHandler({ intermediates: '$', final: 'q' }, () => true);
  for (const command of COLOUR_COMMANDS) parser.registerOscHandler(command, (data) => data.includes('?'));
}

const [FOCUS_IN, FOCUS_OUT] = ['\x1b[I', '\x1b[O'];
/** The terminals whose programs last heard that they had lost the focus. */
const unfocused = new Set<string>();

/** xterm.js also reports the focus each time a paint turns focus reports on. That is news only after a switch back. */
export function isNeedlessFocusReport(data: string, terminalId: string): boolean {
  if (data !== FOCUS_IN && data !== FOCUS_OUT) return false;
  const isPrompted = window.event instanceof FocusEvent;
  if (data === FOCUS_IN) return !unfocused.delete(terminalId) && !isPrompted;
  if (isPrompted) unfocused.add(terminalId);
  return !isPrompted;
}
