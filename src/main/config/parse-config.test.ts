import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseConfig } from './parse-config.ts';
import { configSchema } from './schema.ts';

const parse = (text: string) => parseConfig(text, configSchema(['claude']));

test.each([
  ['theme = "dark"\n\n[terminal]\nfont_size = "big"\n', 4, 'terminal.font_size'],
  ['[tools.x]\nlabel = "X"\n', 1, 'tools.x.command: needs a command'],
  ['[tools.x]\ncommand = "x"\nbusy_patterns = ["re:("]\n', 3, 'Invalid regular expression'],
  ['[claude]\nenv = { "A B" = "1" }\n', 2, 'not a valid variable name'],
  ['[groups."a/b".claude]\n\nextra_args = "--x"\n', 3, 'extra_args'],
  ['theme = "dark"\r\ntheme = \r\n', 2, ''],
  ['t\0h\0e\0', 1, 'UTF-8'],
  ['\ndefault_path = "~/K\ufffdln"', 2, 'UTF-8'],
  ['theme =\u00a0"dark"', 1, 'no-break'],
  ['theme = “dark”', 1, 'curly quotes'],
  ['# Mine\rtheme = "dark"\r', 1, 'CR alone'],
])('names the line and the cause in %j', (text, line, cause) => {
  expect(parse(text)).toEqual({ line, error: expect.stringContaining(cause) });
});

test('takes an agent-deck config, and passes over what it does not know', () => {
  const text = `
    default_tool = "claude"
    sync_title = true
    [claude]
    config_dir = "~/.claude-work"
    dangerous_mode = true
    command = ""
    [groups."work/api"]
    create = true
    default_path = "~/api"
    [groups."work/api".claude]
    model = "opus"
    [hotkeys]
    quit = "q"`;
  const { config, unknownKeys } = parse(text);
  expect(unknownKeys).toEqual(['sync_title', 'claude.dangerous_mode', 'groups.work/api.create', 'hotkeys']);
  expect(config.builtIn.claude).toEqual({ config_dir: '~/.claude-work' });
  expect(config.groups).toEqual({
    'work/api': { default_path: '~/api', byTool: { claude: { model: 'opus' } } },
  });
});

test('a plain pattern matches its own text and nothing is special in it', () => {
  const property = fc.property(
    fc.string({ unit: 'grapheme', minLength: 1 }).filter((text) => !text.startsWith('re:')),
    (text) => {
      const { config } = parse(`[tools.x]\ncommand = "x"\nbusy_patterns = [${JSON.stringify(text)}]`);
      expect(`before ${text} after`).toMatch(config.tools.x.busy_patterns[0]);
    },
  );
  fc.assert(property, { seed: 1 });
});

test('a file cut off anywhere gives a config or an error, and never throws', () => {
  const whole =
    '[terminal]\nhost = "pty"\n[tools.x]\ncommand = "x"\nenv = { A = 1 }\n[groups.g.claude]\nextra_args = ["-v"]\n';
  for (let length = 0; length <= whole.length; length++) {
    expect(Object.keys(parse(whole.slice(0, length)))[0]).toMatch(/^(config|error)$/);
  }
});
