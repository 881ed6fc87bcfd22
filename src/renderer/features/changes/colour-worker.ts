import { createCssVariablesTheme, createHighlighterCoreSync } from 'shiki/core';
import { createJavaScriptRegexEngine } from 'shiki/engine/javascript';
import { LANGUAGES } from './languages.ts';

export interface Token {
  text: string;
  colour?: string;
}

export interface ColourRequest {
  path: string;
  /** The lines before, which tell whether these begin inside a comment or a string. */
  context: string;
  code: string;
}

const MAX_LINE_LENGTH = 1000;

// The page's policy allows no WebAssembly, so the grammars run as JavaScript's own regular expressions.
const theme = createCssVariablesTheme({ name: 'muster', variablePrefix: '--code-' });
const shiki = createHighlighterCoreSync({
  themes: [theme],
  langs: [],
  engine: createJavaScriptRegexEngine({ forgiving: true }),
});

async function colour({ path, context, code }: ColourRequest): Promise<Token[][]> {
  const ending = path.toLowerCase().split(/[./]/).at(-1) ?? '';
  const [lang, [, grammar] = []] =
    Object.entries(LANGUAGES).find(([, [names]]) => names.split(' ').includes(ending)) ?? [];
  if (!lang || !grammar) return [];
  if (!shiki.getLoadedLanguages().includes(lang)) await shiki.loadLanguage(grammar);
  const options = {
    lang,
    theme: 'muster',
    grammarContextCode: context || undefined,
    tokenizeMaxLineLength: MAX_LINE_LENGTH,
  };
  return shiki
    .codeToTokensBase(code, options)
    .map((line) => line.map(({ content, color }) => ({ text: content, colour: color })));
}

self.addEventListener('message', ({ data }: MessageEvent<ColourRequest>) => {
  void colour(data)
    .catch(() => [])
    .then((lines) => self.postMessage(lines));
});
