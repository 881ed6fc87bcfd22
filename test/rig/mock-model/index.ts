export { echoOf } from './script.ts';
export { startMockModel } from './server.ts';
export type { MockModel, ModelRequest } from './server.ts';
export { ask, done, gate, httpError, say, shell, shellUnasked, subAgent, think, tool } from './steps.ts';
export type { Gate, Step } from './steps.ts';
