import { isChildVariable } from '../agents/tools.ts';
import { type Environment, overlay, usersPartOf } from '../system/environment.ts';
import { readLoginEnvironment } from '../system/login-environment.ts';
import type { Problems } from '../system/problems.ts';

function withoutLaunchers(env: NodeJS.ProcessEnv): Environment {
  return Object.fromEntries(Object.entries(usersPartOf(env)).filter(([name]) => !isChildVariable(name)));
}

/** The environment that the user would have in a new terminal. The shell is asked once, when first needed. */
export class UserEnvironment {
  readonly #base: Environment;
  readonly #problems: Problems;
  #login: Promise<Environment> | undefined;

  constructor(base: NodeJS.ProcessEnv, problems: Problems) {
    this.#base = withoutLaunchers(base);
    this.#problems = problems;
  }

  async get(callerEnv?: Environment): Promise<Environment> {
    const login = await (this.#login ??= this.#read());
    // A caller inside a session holds that session's variables, which are not for others.
    return callerEnv && !callerEnv.MUSTER_SESSION_ID ? overlay(login, withoutLaunchers(callerEnv)) : login;
  }

  /** Has the shell asked again, as after the user installed something. */
  forget(): void {
    this.#login = undefined;
  }

  async #read(): Promise<Environment> {
    const { env, problem } = await readLoginEnvironment(this.#base);
    if (problem) this.#problems.report({ source: 'environment', message: problem });
    else this.#problems.clear('environment');
    return env;
  }
}
