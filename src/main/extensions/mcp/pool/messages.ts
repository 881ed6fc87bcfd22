import {
  ErrorCode,
  type JSONRPCMessage,
  type JSONRPCNotification,
  type JSONRPCRequest,
  type RequestId,
} from '@modelcontextprotocol/sdk/types.js';

/** One session's connection. */
export interface Member {
  send(message: JSONRPCMessage): void;
  drop(): void;
}

/** A session's request, with the id and the progress token that the session chose. */
export interface Call {
  member: Member;
  request: JSONRPCRequest;
}

export function failure(id: RequestId, message: string, code = ErrorCode.InternalError): JSONRPCMessage {
  return { jsonrpc: '2.0', id, error: { code, message } };
}

export function notification(method: string, params?: Record<string, unknown>): JSONRPCNotification {
  return { jsonrpc: '2.0', method, ...(params && { params }) };
}
