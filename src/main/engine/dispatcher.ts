import { storageFault, withStorageFault } from '../../client/storage-fault.ts';
import { contract, type OperationName } from '../../shared/contract.ts';
import { AdvisedError, messageOf, MusterError } from '../../shared/errors.ts';
import { guardRequest, isGuardNeeded } from '../automation/conductors/guard.ts';
import type { EngineParts, Handlers, RequestContext } from './handlers/handler.ts';

/** Changes that would fail or happen twice if they were simply run again. */
const NEEDS_RECEIPT =
  /^(session\.(rename|remove)|group\.(create|rename|move|delete)|mcp\.(save|remove|detach)|(schedule|remote)\.remove|profile\.(create|delete)|worktree\.(finish|remove|restore|discardSaved))$/;
const MAX_RECEIPTS = 50;

export type Dispatch = (name: string, input: unknown, request?: RequestContext) => Promise<unknown>;

const isOperation = (name: string): name is OperationName => Object.hasOwn(contract, name);

/** Not a refusal by Muster's own rules, but a failure of something that it ran or wrote. */
const mayBeOfStorage = (error: unknown): boolean =>
  !(error instanceof MusterError) ||
  /^(STORAGE|GIT)_FAILED$/.test(error.code) ||
  (!!error.cause && mayBeOfStorage(error.cause));

export function parseInput(name: string, input: unknown): object {
  if (!isOperation(name)) throw new MusterError('INVALID_INPUT', `There is no operation "${name}".`);
  const parsed = contract[name].input.safeParse(input);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const cause = issue?.code === 'invalid_key' ? issue.issues[0] : issue;
  const field =
    issue?.path
      .join('.')
      .replace(/^(reply)?timeoutMs$/i, 'timeout')
      .replace(/^done$/, 'check') || 'input';
  const message = cause?.message ?? 'is invalid';
  throw new MusterError(
    'INVALID_INPUT',
    /^(must|is) /.test(message) ? `The ${field} ${message}.` : `${field}: ${message}.`,
  );
}

/** Validates and runs operations. It answers only once their changes are on disk, and runs a repeated request once. */
export function createDispatcher(
  parts: EngineParts,
  handlers: Handlers,
): { dispatch: Dispatch; drained(): Promise<unknown> } {
  const { registry, config, log, paths } = parts;
  const running = new Map<unknown, Promise<unknown>>();

  async function run(name: string, input: unknown, request: RequestContext): Promise<unknown> {
    const { requestId } = request;
    if (!isOperation(name)) {
      throw new MusterError(
        'INVALID_INPUT',
        `The running engine has no operation "${name}". Run "muster shutdown" and try again.`,
      );
    }
    const needsReceipt = requestId !== undefined && NEEDS_RECEIPT.test(name);
    const receipt =
      needsReceipt && registry.data.receipts.find((candidate) => candidate.requestId === requestId);
    if (receipt) return receipt.result;

    config.refresh();
    try {
      const parsed = parseInput(name, input);
      const allowed = isGuardNeeded(parts, request.caller)
        ? await guardRequest(parts, request.caller, name, parsed)
        : parsed;
      return await registry.durably(async () => {
        const result = await handlers[name](allowed as never, request);
        if (needsReceipt)
          registry.change({
            receipts: [...registry.data.receipts.slice(1 - MAX_RECEIPTS), { requestId, result }],
          });
        return result;
      });
    } catch (error) {
      if (mayBeOfStorage(error) && storageFault(paths.root, error))
        throw new MusterError('STORAGE_FAILED', withStorageFault(paths.root, error), { cause: error });
      if (error instanceof MusterError) throw error;
      log.error({ err: error, operation: name }, 'an operation failed');
      throw new AdvisedError('INTERNAL', `${messageOf(error)}.`, {
        command: '"muster doctor" checks the set-up and names the log.',
        window: "Try again. The details are in logs/engine.log, in Muster's data folder.",
      });
    }
  }

  return {
    dispatch(name, input, request = {}) {
      const key = request.requestId ?? Symbol();
      const result = running.get(key) ?? run(name, input, request).finally(() => running.delete(key));
      running.set(key, result);
      return result;
    },
    drained: () => Promise.allSettled(running.values()),
  };
}
