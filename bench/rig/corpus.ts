import { statSync } from 'node:fs';
import { join } from 'node:path';
import { type Step, type Tool, transcript } from '../../test/history/transcripts.ts';

// A year of made-up conversations: words by Zipf's law, and mostly what tools printed, as in real ones.

const DAY_MS = 24 * 60 * 60_000;
const VOCABULARY = 60_000;
const PROJECTS = 40;
const MIX: Tool[] = [
  'claude',
  'claude',
  'claude',
  'claude',
  'claude',
  'codex',
  'codex',
  'gemini',
  'opencode',
  'pi',
];
const COMMONEST = `the to a is of and in it that for this with not be on file test error function return value name type
  const string data user if from new import when can should result path config request token session list update index`;
const SYLLABLES =
  'ba con de er fi gra han in jo ker lo ment nor o pre qui ra sta ti un ver wo xi yer zen'.split(' ');
const HAN = [...'数据库连接失败请求用户配置文件测试错误函数返回服务器启动更新查询日志修复问题代码模块接口'];

/** Said in one conversation of a hundred. */
export const RARE_WORD = 'quetzalcoatl';

let state = 1;
function random(): number {
  state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
  return state / 2 ** 32;
}

const pick = <Item>(items: Item[]): Item => items[Math.floor(random() * items.length)]!;
/** From 1 to `most`, small numbers most often. */
const skewed = (most: number): number => Math.floor(most ** random());
const times = (count: number, make: (index: number) => string): string[] =>
  Array.from({ length: count }, (_, index) => make(index));

const words = [
  ...COMMONEST.split(/\s+/),
  ...times(VOCABULARY, () => times(1 + skewed(5), () => pick(SYLLABLES)).join('')),
];
const word = (): string => words[skewed(words.length) - 1]!;
const capital = (text: string): string => text[0]!.toUpperCase() + text.slice(1);
const identifiers = times(VOCABULARY * 3, () => {
  const parts = times(1 + skewed(4), word);
  return random() < 0.3 ? parts.join('_') : parts[0] + parts.slice(1).map(capital).join('');
});
const name = (): string => (random() < 0.5 ? word() : identifiers[skewed(identifiers.length) - 1]!);
const hex = (): string => Math.floor(random() * 2 ** 32).toString(16);
const path = (): string => `src/${word()}/${name()}.ts`;

function sentence(): string {
  if (random() < 0.03) return `${times(6 + skewed(30), () => pick(HAN)).join('')}。`;
  return `${capital(times(5 + skewed(20), () => (random() < 0.06 ? `\`${name()}\`` : word())).join(' '))}.`;
}

const prose = (most: number): string =>
  times(skewed(most), () => times(skewed(5), sentence).join(' ')).join('\n\n');

const LINES = [
  () => `  const ${name()} = await ${name()}.${name()}(${name()}, { ${word()}: '${word()}' });`,
  () => `export function ${name()}(${name()}: ${capital(name())}): ${capital(name())} {`,
  () => `  if (!${name()}) return ${name()};`,
  () => `import { ${name()} } from './${path()}';`,
  () => `  // ${sentence()}`,
  () => `    at ${name()} (${path()}:${skewed(900)}:${skewed(80)})`,
  () => (random() < 0.3 ? `${hex()} ${sentence()}` : '  }'),
];

function turn(): Step[] {
  const calls = Array.from({ length: skewed(20) }, () => ({
    run: `${pick(['cat', 'npm test --', 'git log', `grep -n ${name()}`])} ${path()}`,
    output: times(skewed(500), (line) => `${line + 1}\t${pick(LINES)()}`).join('\n'),
  }));
  return [{ user: prose(3) }, { say: sentence() }, ...calls, { say: prose(12) }];
}

/** Fills the agents' folders below `home`. Returns how many conversations that took. */
export function writeCorpus(home: string, megabytes: number): number {
  const sizes = new Map<string, number>();
  let count = 0;
  for (let bytes = 0; bytes < megabytes * 1e6; count++) {
    const place = {
      cwd: join(home, 'code', words[100 + skewed(PROJECTS)]!),
      at: Math.round(Date.now() - random() * 365 * DAY_MS),
    };
    const steps = Array.from({ length: skewed(25) }, turn).flat();
    if (count % 100 === 0) steps.push({ say: `It was ${RARE_WORD} all along.` });
    const written = transcript(home, pick(MIX), place).add(...steps);
    const { size } = statSync(written.path);
    bytes += size - (sizes.get(written.path) ?? 0);
    sizes.set(written.path, size);
  }
  return count;
}
