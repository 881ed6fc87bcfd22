import { isIP } from 'node:net';
import { hostname, userInfo } from 'node:os';
import { stripVTControlCharacters } from 'node:util';
import type { MaskedKind } from '../../shared/sharing.ts';
import { Masker, type Private } from './masker.ts';
import { folderPattern } from './texts.ts';

export interface PublicRequest {
  texts: string[];
  private: Private;
  /** The folders and titles of the user's sessions. */
  projects: string[];
  titles: string[];
}

interface Rule {
  kind: string;
  pattern: RegExp;
  accepts?(match: string): boolean;
}

/** What a reader cannot see, they cannot have agreed to publish. */
const INVISIBLE = /[^\P{Cc}\n\t]|[\p{Default_Ignorable_Code_Point}\p{Cf}\u2028\u2029]/gu;
const COMMON_NAME = /^(root|user|admin|ubuntu|debian|node|test|localhost|runner|.{0,2})$/i;

const escaped = (text: string): string => text.replace(/[^\w\s]/g, '\\$&');

function anyOf(kind: string, choices: string[], before: string, after: string): Rule[] {
  const source = choices.toSorted((a, b) => b.length - a.length).map(escaped);
  return source.length > 0
    ? [{ kind, pattern: new RegExp(`${before}(?:${source.join('|')})${after}`, 'g') }]
    : [];
}

function rulesFor({ projects, titles, private: { homes } }: PublicRequest): Rule[] {
  const names = (...all: string[]): string[] => all.filter((name) => !COMMON_NAME.test(name));
  // By the time these rules run, the masker has written the home folder as `~`.
  const folders = projects
    .map((path) => homes.reduce((short, home) => short.replace(folderPattern([home]), '~'), path))
    .filter((path) => path.length > 1);
  return [
    ...(folders.length > 0 ? [{ kind: 'project folder', pattern: folderPattern(folders) }] : []),
    ...anyOf('session title', titles, '(?<=")', '(?=")'),
    { kind: 'email address', pattern: /(?<![\w.+-])[\w.+-]{1,64}@(?:[\w-]{1,63}\.){1,8}[A-Za-z]{2,24}\b/g },
    {
      kind: 'IP address',
      pattern:
        /(?<![\w.])(?:\d{1,3}\.){3}\d{1,3}(?!\w|\.\d)|(?<![\w:])[\da-f]{1,4}(?::[\da-f]{0,4}){2,7}(?![\w:])/gi,
      accepts: (match) => isIP(match) > 0 && /\d/.test(match) && !/^(127|0)\./.test(match),
    },
    ...anyOf('host name', names(hostname(), hostname().split('.')[0] ?? ''), '(?<![\\w-])', '(?![\\w-])'),
    ...anyOf('user name', names(userInfo().username), '(?<![A-Za-z\\d])', '(?![A-Za-z\\d])'),
  ];
}

/** Texts without secrets, and without what names the user, their machine or their projects. */
export async function forPublic(request: PublicRequest): Promise<{ texts: string[]; masked: MaskedKind[] }> {
  const visible = request.texts.map((text) => stripVTControlCharacters(text).replace(INVISIBLE, ''));
  const masker = new Masker(request.private);
  await masker.learn(visible);
  const rules = rulesFor(request);
  const withoutNames = (text: string, { kind, pattern, accepts }: Rule): string =>
    text.replace(pattern, (match) => {
      if (accepts && !accepts(match)) return match;
      masker.count(kind);
      return `[${kind}]`;
    });
  const texts = masker.mask(visible).map((text) => rules.reduce(withoutNames, text));
  return { texts, masked: masker.summary() };
}
