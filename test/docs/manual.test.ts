import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { parse } from '../../src/cli/parse.ts';
import { commandTable } from '../../src/cli/table.ts';
import { BUILT_IN_TOOLS } from '../../src/main/agents/tools.ts';
import { parseConfig } from '../../src/main/config/parse-config.ts';
import { configSchema } from '../../src/main/config/schema.ts';
import { messageOf } from '../../src/shared/errors.ts';
import { musterCalls, type Page, PAGES, ROOT } from './pages.ts';

/** Running text names a verb or a flag without all that it needs. */
const INCOMPLETE = /missing required argument|argument missing|name one of the commands|needs the name/;
/** One with a capital, such as NAME, is a pattern. */
const SOURCE_PATH =
  /^(src\/(main|shared|cli|client|mcp|renderer)|test|scripts|bench|resources)\/[a-z\d./-]*$/;

const blocksIn = ({ blocks }: Page, language: RegExp) =>
  blocks.filter((block) => language.test(block.language)).map(({ text }) => text);

function refusals(scripts: string[]): string[] {
  return scripts.flatMap(musterCalls).flatMap((args) => {
    // These would only print the help.
    if (args.length === 0 || args.includes('--help')) return [];
    try {
      parse(commandTable, args, []);
      return [];
    } catch (error) {
      return `muster ${args.join(' ')}: ${messageOf(error)}`;
    }
  });
}

function configFaults(toml: string): string[] {
  const parsed = parseConfig(toml, configSchema(BUILT_IN_TOOLS.map(({ name }) => name)));
  return 'error' in parsed ? [parsed.error] : parsed.unknownKeys.map((key) => `${key} is unknown`);
}

function resolves(link: string, from: string): boolean {
  if (URL.canParse(link)) return true;
  const [file, anchor] = link.split('#');
  const path = file ? join(dirname(from), file) : from;
  if (anchor === undefined) return existsSync(join(ROOT, path));
  return PAGES.some((page) => page.path === path && page.anchors.includes(anchor));
}

const faultsOf = (find: (page: Page) => string[]) =>
  PAGES.flatMap((page) => find(page).map((fault) => `${page.path}: ${fault}`));

test('the verb table accepts every muster command', () => {
  // A family's name alone prints its help.
  const quiet = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => quiet.mockRestore());
  expect(faultsOf((page) => refusals(blocksIn(page, /^(sh|console)$/)))).toEqual([]);
  expect(faultsOf(({ spans }) => refusals(spans)).filter((fault) => !INCOMPLETE.test(fault))).toEqual([]);
});

test('config.toml accepts every TOML block, and knows each key', () => {
  expect(faultsOf((page) => blocksIn(page, /^toml$/).flatMap(configFaults))).toEqual([]);
});

test('every link and anchor resolves', () => {
  expect(faultsOf(({ links, path }) => links.filter((link) => !resolves(link, path)))).toEqual([]);
});

test('every npm script that is named exists', () => {
  const unknown = (page: Page) =>
    [...[...page.spans, ...blocksIn(page, /^sh$/)].join('\n').matchAll(/^npm run ([\w:]+)/gm)]
      .map(([, name = '']) => name)
      .filter((name) => !(name in manifest.scripts));
  expect(faultsOf(unknown)).toEqual([]);
});

test('every source file that is named exists', () => {
  const isMissing = (span: string) => SOURCE_PATH.test(span) && !existsSync(join(ROOT, span));
  expect(faultsOf(({ spans }) => spans.filter(isMissing))).toEqual([]);
});

test('the README links every page of the manual', () => {
  const linked = PAGES.find(({ path }) => path === 'README.md')?.links;
  expect(linked).toEqual(
    expect.arrayContaining(PAGES.map(({ path }) => path).filter((path) => path.startsWith('docs/'))),
  );
});

test('a wrong flag, key or anchor is found', () => {
  expect(refusals(['true && A=b muster list --nonsense # no such flag'])).toHaveLength(1);
  expect(configFaults('[terminal]\nfont = "x"')).toEqual(['terminal.font is unknown']);
  expect(resolves('docs/install.md#nonsense', 'README.md')).toBe(false);
});
