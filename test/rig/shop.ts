import { onTestFinished } from 'vitest';
import { installAgent } from './agents/index.ts';
import { startMockModel } from './mock-model/index.ts';
import { testDesktop } from './test-desktop.ts';
import { testSandbox } from './test-sandbox.ts';

/** Where a story begins: a desktop, and Claude Code with a project that it trusts. */
export async function testShop(host: string) {
  const model = await startMockModel();
  onTestFinished(model.close);
  const desktop = await testDesktop();
  const sandbox = testSandbox({ config: `[terminal]\nhost = "${host}"\n` });
  const project = sandbox.project('shop');
  installAgent(sandbox, 'claude', model, { trusted: [project] });
  return { model, desktop, sandbox, project };
}
