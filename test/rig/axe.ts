import axe from 'axe-core';
import type { App } from './desktop.ts';
import { until } from './desktop.ts';

/** What axe finds on the screen or `within` a part of it, in the light theme and the dark: WCAG 2.2 A and AA. */
export async function axeViolations({ page }: App, within = 'html'): Promise<string[]> {
  // Evaluated, since the page's CSP refuses a script tag.
  await page.evaluate(`globalThis.axe || void (0, ${`function () {${axe.source}\n}`}).call(globalThis)`);
  // A row is named by its title and described by the rest, all of which this rule would take for its label.
  const notRows = {
    id: 'label-content-name-mismatch',
    selector: ':not([role=treeitem], [role=option], [role=tab])',
  };
  await page.evaluate(`axe.configure(${JSON.stringify({ rules: [notRows] })})`);
  // The colours in a terminal are its program's.
  const context = { include: within, exclude: '.xterm-rows' };
  const options = {
    runOnly: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa'],
    resultTypes: ['violations'],
  };
  const found: string[] = [];
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    await until('the theme', () =>
      page.evaluate(`matchMedia('(prefers-color-scheme: ${colorScheme})').matches`),
    );
    await page.evaluate('new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))');
    const { violations } = await page.evaluate<axe.AxeResults>(
      `axe.run(...${JSON.stringify([context, options])})`,
    );
    for (const { id, nodes } of violations) {
      found.push(
        ...nodes.map((node) => `${colorScheme} ${id}: ${node.html.slice(0, 200)}\n${node.failureSummary}`),
      );
    }
  }
  await page.emulateMedia({ colorScheme: null });
  return found;
}
