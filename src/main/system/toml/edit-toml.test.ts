import fc from 'fast-check';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { isTable, valueAt } from '../../../shared/config.ts';
import { editToml } from './edit-toml.ts';

const FILE = `# My settings

# Easier on the eyes
theme = 'dark' # for now
big = 9007199254740993
when = 1979-05-27T07:32:00Z
logs.max_lines = 1_000

# Work account
[claude]
  model = "opus"
  env = { A = "1", B = "2" } # both needed
  extra_args = [
    "--verbose", # noisy
  ]

# Old, but good
[tools.aider]
command = "aider"
note = """
[not.a.table]
# nor a comment
"""

# Loose thoughts

[[hooks]]
on = "start"

# The end
`;

const edit = (text, key, value) => editToml(text, [{ key: key.split('.'), value }]);

test.each([
  ['theme', 'light', "theme = 'dark'", 'theme = "light"'],
  ['claude.extra_args', ['--verbose', '-x'], '# noisy\n', '# noisy\n    "-x",\n'],
  ['editor', 'zed', '1_000\n', '1_000\neditor = "zed"\n'],
  ['logs.max_size_mb', 5, '1_000\n', '1_000\nlogs.max_size_mb = 5\n'],
  ['claude.command', 'cc', '  ]\n', '  ]\n  command = "cc"\n'],
  ['claude.env.B', '3', 'B = "2"', 'B = "3"'],
  ['claude.model', null, '  model = "opus"\n', ''],
  ['tools.x', { command: 'x' }, '"""\n\n# Loose', '"""\n\n[tools.x]\ncommand = "x"\n\n# Loose'],
  ['prompts.a.text', 'one\ntwo', '# The end\n', '# The end\n\n[prompts.a]\ntext = """\none\ntwo"""\n'],
  ['tools.aider', { command: 'aider' }, /note = .*"""\n/s, ''],
  ['tools.aider', null, /\[tools.aider.*"""\n/s, ''],
  ['hooks', null, '[[hooks]]\non = "start"\n\n', ''],
])('setting %s to %j changes only its own lines', (key, value, before, after) => {
  expect(edit(FILE, key, value)).toBe(FILE.replace(before, after));
});

test('a first key at the top leaves a comment with its table', () => {
  expect(edit('# Mine\n\n# Work\n[claude]\n', 'theme', 'dark')).toBe(
    '# Mine\n\ntheme = "dark"\n\n# Work\n[claude]\n',
  );
  expect(edit('', 'terminal.font_size', 14)).toBe('[terminal]\nfont_size = 14\n');
  expect(edit('a = 1', 'b', 2)).toBe('a = 1\nb = 2\n');
});

test('a file that is not TOML, and a key below a plain value, are refused', () => {
  expect(() => edit('a = 1\nb = \n', 'a', 2)).toThrow('line 2 is not valid TOML');
  expect(() => edit(FILE, 'theme.name', 'x')).toThrow('theme is not a table');
});

const text = fc.string({ unit: fc.constantFrom(...'ab "\'\\\n\r\t#[]=.é😀\x00\x7f'), maxLength: 12 });
const name = fc.oneof(
  { weight: 6, arbitrary: fc.constantFrom('theme', 'logs', 'claude', 'env', 'A', 'tools', 'aider', 'hooks') },
  { weight: 1, arbitrary: text },
);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    text,
    fc.integer(),
    fc.constant(0.25),
    fc.boolean(),
    fc.array(tie('value'), { maxLength: 2 }),
    fc.dictionary(name, tie('value'), { minKeys: 1, maxKeys: 3, noNullPrototype: true }),
  ),
}));
const key = fc.array(name, { minLength: 1, maxLength: 3 });
const read = (toml) => parse(toml, { integersAsBigInt: 'asNeeded' });
const isReachable = (toml, path) =>
  path.every((_, at) => isTable(valueAt(read(toml), path.slice(0, at)) ?? {}));

test('any run of edits gives the values that were set, and keeps the comments between entries', () => {
  const edits = fc.array(fc.record({ key, value: fc.option(value, { freq: 3 }) }), { maxLength: 6 });
  const property = fc.property(edits, (all) => {
    let toml = FILE;
    for (const each of all.values().filter((candidate) => isReachable(toml, candidate.key))) {
      toml = editToml(toml, [each]);
      expect(valueAt(read(toml), each.key)).toEqual(each.value ?? undefined);
    }
    for (const kept of FILE.match(/^(# [A-Z].*|big.*|when.*)$/gm)) expect(toml).toContain(`${kept}\n`);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('deleting what was just added gives the file back, byte for byte', () => {
  const property = fc.property(key, value, (path, added) => {
    fc.pre(isReachable(FILE, path) && valueAt(read(FILE), path) === undefined && !path.includes('env'));
    expect(editToml(editToml(FILE, [{ key: path, value: added }]), [{ key: path, value: null }])).toBe(FILE);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
