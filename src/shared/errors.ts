export type ErrorCode =
  | 'NOT_FOUND'
  | 'ALREADY_EXISTS'
  | 'AMBIGUOUS'
  | 'INVALID_INPUT'
  | 'INVALID_OPERATION'
  | 'GROUP_NOT_EMPTY'
  | 'NOT_INSTALLED'
  | 'MCP_NOT_AVAILABLE'
  | 'CONVERSATION_GONE'
  | 'FOLDER_GONE'
  | 'QUESTION_CHANGED'
  | 'AGENT_BUSY'
  | 'NOT_ALLOWED'
  | 'BUSY'
  | 'DEADLOCK'
  | 'LIMIT_REACHED'
  | 'TIMEOUT'
  | 'DELIVERY_FAILED'
  | 'UNCONFIRMED'
  | 'NO_REPLY'
  | 'SESSION_ENDED'
  | 'GIT_FAILED'
  | 'CONFLICT'
  | 'NEEDS_CONSENT'
  | 'WORK_AT_RISK'
  | 'WORK_CHANGED'
  | 'STORAGE_FAILED'
  | 'ENGINE_UNAVAILABLE'
  | 'HOST_UNAVAILABLE'
  | 'INTERNAL';

/** An error as it crosses a socket or IPC. */
export interface ErrorData {
  code: ErrorCode;
  message: string;
}

/** A failure that the user can act on. Its message names the cause and the next step. */
export class MusterError extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** A failure whose next step is a verb or a flag for the command's users, and something else or nothing in the window. */
export class AdvisedError extends MusterError {
  readonly windowMessage: string;

  constructor(code: ErrorCode, cause: string, nextStep: { command: string; window?: string }) {
    super(code, `${cause} ${nextStep.command}`);
    this.windowMessage = nextStep.window ? `${cause} ${nextStep.window}` : cause;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function toErrorData(error: unknown): ErrorData {
  return { code: error instanceof MusterError ? error.code : 'INTERNAL', message: messageOf(error) };
}

export function toWindowError(error: unknown): ErrorData {
  return error instanceof AdvisedError
    ? { code: error.code, message: error.windowMessage }
    : toErrorData(error);
}
