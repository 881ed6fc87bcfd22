import type { MaskedKind } from '../../shared/sharing.ts';
import { scanForTokens } from './scanner.ts';
import { type Finding, findSecrets, isSecretName, isSecretValue, PASSWORD } from './secret-rules.ts';
import { folderPattern, mapTexts } from './texts.ts';
import { ValueSet } from './value-set.ts';

const MASK = '[REDACTED]';
const HOME_PATH = 'home path';
/** Nobody repeats a longer secret without the name or the markers that it was found by. */
const MAX_REPEATED_LENGTH = 1000;
const MIN_VARIABLE_LENGTH = 6;

export interface Private {
  /** The user's home folder, under each of its names. */
  homes: string[];
  variables: [name: string, value: string][];
}

/** Masking `postgres` wherever it stands, because it is also a password, would leave little to read. */
const isDistinctive = (value: string): boolean =>
  value.length >= 6 && !/^(\d{0,7}|[a-z]{0,11}|[a-z_-]*(password|token|secret|key))$/i.test(value);

/**
 * Masks secrets in two passes. The first learns them, so that a password that is recognised in an env file is also
 * masked where the agent merely repeats it.
 */
export class Masker {
  readonly #values = new ValueSet();
  /** By the text that they are in. */
  readonly #findings = new Map<string, Finding[]>();
  readonly #counts = new Map<string, number>();
  readonly #homes: RegExp | undefined;

  constructor({ homes, variables }: Private) {
    const named = homes.filter((home) => home.length > 1);
    // Agents name their folders after a project's path, with dashes.
    const dashed = named
      .map((home) => home.replace(/[^A-Za-z0-9]/g, '-'))
      .map((home) => `(?<=/)${home}(?![A-Za-z0-9])`);
    this.#homes =
      named.length > 0 ? new RegExp([folderPattern(named).source, ...dashed].join('|'), 'g') : undefined;
    for (const [name, value] of variables) {
      const isSecret =
        isSecretName(name) && isSecretValue(value) && !named.some((home) => value.startsWith(home));
      const parts = findSecrets(value)
        .map(({ start, end }) => value.slice(start, end))
        .filter(isDistinctive);
      for (const secret of isSecret && value.length >= MIN_VARIABLE_LENGTH ? [value, ...parts] : parts)
        this.#remember(secret, `value of ${name}`);
    }
  }

  /** Call it once, with all that will be masked. */
  async learn(values: unknown[]): Promise<void> {
    const named: string[] = [];
    mapTexts(values, (text, name) => {
      if (!this.#findings.has(text)) this.#findings.set(text, findSecrets(text));
      if (name && isSecretName(name) && isSecretValue(text)) named.push(text);
      return text;
    });
    for await (const { kind, value } of scanForTokens(this.#findings.keys())) this.#remember(value, kind);
    for (const text of named) this.#findings.get(text)?.push({ kind: PASSWORD, start: 0, end: text.length });
    for (const [text, findings] of this.#findings) {
      for (const { kind, start, end } of findings) {
        const value = text.slice(start, end);
        if (value.length <= MAX_REPEATED_LENGTH && isDistinctive(value)) this.#remember(value, kind);
      }
    }
  }

  mask<Value>(value: Value): Value {
    return mapTexts(value, (text) => this.#withoutHome(this.#withoutSecrets(text)));
  }

  count(kind: string, times = 1): void {
    if (times > 0) this.#counts.set(kind, (this.#counts.get(kind) ?? 0) + times);
  }

  summary(): MaskedKind[] {
    return [...this.#counts]
      .map(([kind, count]) => ({ kind, count }))
      .sort((a, b) => Number(a.kind === HOME_PATH) - Number(b.kind === HOME_PATH) || b.count - a.count);
  }

  /** Also as it reads within JSON, a URL or base64. */
  #remember(value: string, kind: string): void {
    const base64 = value.length >= 12 ? Buffer.from(value).toString('base64').replace(/.?=+$/, '') : value;
    for (const form of [
      value,
      JSON.stringify(value).slice(1, -1),
      encodeURIComponent(value.toWellFormed()),
      base64,
    ])
      this.#values.add(form, kind);
  }

  #withoutSecrets(text: string): string {
    const findings = [...this.#values.findIn(text), ...(this.#findings.get(text) ?? [])];
    let [masked, done] = ['', 0];
    for (const { kind, start, end } of findings.sort((a, b) => a.start - b.start || b.end - a.end)) {
      if (start >= done) {
        masked += text.slice(done, start) + MASK;
        this.count(kind);
      }
      done = Math.max(done, end);
    }
    return masked + text.slice(done);
  }

  #withoutHome(text: string): string {
    if (!this.#homes) return text;
    return text.replace(this.#homes, () => {
      this.count(HOME_PATH);
      return '~';
    });
  }
}
