import { afterAll, onTestFinished } from 'vitest';
import { createSandbox, type Sandbox, type SandboxOptions } from './sandbox.ts';

/** A sandbox that ends with the running test. */
export function testSandbox(options?: SandboxOptions): Sandbox {
  const sandbox = createSandbox(options);
  onTestFinished(sandbox.dispose);
  return sandbox;
}

/** A sandbox that the tests of one file or `describe` block share. Call it outside any test. */
export function sharedSandbox(options?: SandboxOptions): Sandbox {
  const sandbox = createSandbox(options);
  afterAll(sandbox.dispose);
  return sandbox;
}
