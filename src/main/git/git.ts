import { existsSync } from 'node:fs';
import { messageOf, MusterError } from '../../shared/errors.ts';
import { type Environment, withoutVariables } from '../system/environment.ts';

/** These would point git at another repository than the folder's, as they do inside a git hook. */
const REPOSITORY_VARIABLES =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE|PREFIX|CONFIG_PARAMETERS)$/;
const MAX_ERROR_CHARS = 4000;

export interface GitOptions {
  /** Put after `--`, and matched as they are written: never as options or patterns. */
  paths?: string[];
  /** For standard input. It must not be empty. */
  input?: string | Buffer;
  env?: Environment;
  signal?: AbortSignal;
}

export interface GitResult {
  code: number;
  stdout: Buffer;
  stderr: string;
}

/** Passes a name that a user or an agent chose, such as a ref, so that git cannot take it for an option. */
export function operand(text: string): string {
  if (!text.startsWith('-')) return text;
  throw new MusterError('INVALID_INPUT', `"${text}" is not a valid name in git, as it begins with a dash.`);
}

/** The entries of output that was asked for with `-z`. */
export const entriesOf = (output: string): string[] => output.split('\0').slice(0, -1);

export function gitFailure(folder: string, args: string[], { code, stdout, stderr }: GitResult): MusterError {
  const said = (stderr.trim() || stdout.toString().trim()).replace(/^(fatal|error): /gm, '');
  const verb = args.find((word) => /^[a-z-]+$/.test(word) && !word.startsWith('-'));
  return new MusterError(
    'GIT_FAILED',
    `git ${verb} failed in ${folder}: ${said.slice(-MAX_ERROR_CHARS) || `exit code ${code}`}`,
  );
}

/** The one way to run git: in a folder, with the user's environment, and never taking a lock that it can do without. */
export class Git {
  readonly folder: string;
  readonly #env: Environment;

  constructor(folder: string, env: Environment) {
    this.folder = folder;
    this.#env = withoutVariables(env, REPOSITORY_VARIABLES);
  }

  at(folder: string): Git {
    return new Git(folder, this.#env);
  }

  /** Its output without the last newline. Rejects with git's own words unless it exits with 0. */
  async run(args: string[], options?: GitOptions): Promise<string> {
    const result = await this.attempt(args, options);
    if (result.code !== 0) throw gitFailure(this.folder, args, result);
    return result.stdout.toString().replace(/\n$/, '');
  }

  /** For a question that git answers with "no" by exiting with 1. Any other failure rejects. */
  async ask(args: string[], options?: GitOptions): Promise<string | undefined> {
    const result = await this.attempt(args, options);
    if (result.code > 1) throw gitFailure(this.folder, args, result);
    return result.code === 0 ? result.stdout.toString().replace(/\n$/, '') : undefined;
  }

  /** Resolves whatever the exit code. */
  async attempt(args: string[], { paths, input, env: added, signal }: GitOptions = {}): Promise<GitResult> {
    const { simpleGit } = await import('simple-git');
    if (!existsSync(this.folder))
      throw new MusterError('NOT_FOUND', `The folder ${this.folder} does not exist.`);
    const env = { ...this.#env, GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0', ...added };
    let result: GitResult | undefined;
    const git = simpleGit({
      baseDir: this.folder,
      abort: signal,
      // The user's own editor, ssh command and config, and the abbreviations in their hooks, work as in their shell.
      allowEnvironment: Object.keys(env),
      allowConfig: Object.entries(env).flatMap(([name, key]) =>
        name.startsWith('GIT_CONFIG_KEY_') ? key : [],
      ),
      unsafe: { allowAbbreviatedOptions: true },
      // Output that is read late on a busy machine must not be cut off.
      completion: { onClose: true, onExit: 2000 },
      input: () => input,
      errors(error, { exitCode, stdOut, stdErr }) {
        if (typeof exitCode !== 'number' || exitCode < 0 || signal?.aborted)
          return error ?? new Error('it was ended by a signal');
        result = { code: exitCode, stdout: Buffer.concat(stdOut), stderr: Buffer.concat(stdErr).toString() };
        return undefined;
      },
    });
    // simple-git waits 50 ms after a command that printed nothing.
    git.outputHandler((_command, _stdout, stderr) =>
      stderr.once('end', () => stderr.emit('data', Buffer.alloc(0))),
    );
    const pathspecs = paths ? ['--', ...paths.map((path) => `:(literal)${path}`)] : [];
    try {
      await git.env(env).raw([...args, ...pathspecs]);
    } catch (error) {
      if (/spawn git ENOENT/.test(messageOf(error)))
        throw new MusterError('NOT_INSTALLED', '"git" was not found on your PATH. Install it.');
      throw new MusterError('GIT_FAILED', `Could not run git in ${this.folder}: ${messageOf(error)}`);
    }
    if (!result) throw new MusterError('GIT_FAILED', `git gave no answer in ${this.folder}.`);
    return result;
  }
}
