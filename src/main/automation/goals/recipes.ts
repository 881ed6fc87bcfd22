import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Recipe } from '../../../shared/contract/goals.ts';
import { MusterError } from '../../../shared/errors.ts';
import type { RecipeName } from '../../../shared/goal.ts';
import { parseJson, readTextFile } from '../../system/files.ts';

const PARAMETERS: Record<RecipeName, string[]> = {
  'tests-pass': [],
  'pr-merged': ['repo', 'pr'],
  'release-published': ['repo', 'tag'],
};
const PACKAGE_MANAGERS = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun run' };
const TEST_COMMANDS = {
  'Cargo.toml': 'cargo test',
  'go.mod': 'go test ./...',
  'uv.lock': 'uv run pytest',
  'pytest.ini': 'python3 -m pytest',
  'pyproject.toml': 'python3 -m pytest',
};

function testCommand(folder: string): string {
  const byFile = (table: Record<string, string>): string | undefined =>
    Object.entries(table).find(([name]) => existsSync(join(folder, name)))?.[1];
  const read = (name: string): string => readTextFile(join(folder, name)) ?? '';
  const manifest = parseJson(read('package.json')) as { scripts?: { test?: string } } | undefined;
  // CI keeps a runner out of its watch mode.
  if (manifest?.scripts?.test) return `CI=1 ${byFile(PACKAGE_MANAGERS) ?? 'npm'} test`;
  const command = /^test *:(?!=)/m.test(read('Makefile')) ? 'make test' : byFile(TEST_COMMANDS);
  if (command) return command;
  throw new MusterError(
    'INVALID_INPUT',
    `Muster cannot tell how the tests of ${folder} are run. Give the command as the check.`,
  );
}

/** Prints what GitHub says, for the worker to read, and passes if that has the field's value. */
function ghSays(words: (string | undefined)[], fields: string, field: string, value: string): string {
  const query = ['gh', ...words.filter(Boolean), '--json', fields].join(' ');
  return `found=$(${query}) && echo "$found" && echo "$found" | grep -Eq '"${field}": ?${value}'`;
}

/** A recipe's check, and its words for the goal. The contract has seen to it that the parameters are plain. */
export function cook({ name, ...parameters }: Recipe, folder: string): { text: string; command: string } {
  const [stray] =
    Object.entries(parameters).find(([key, value]) => value && !PARAMETERS[name].includes(key)) ?? [];
  if (stray) throw new MusterError('INVALID_INPUT', `The recipe ${name} takes no ${stray}.`);
  const { repo, pr, tag } = parameters;
  const [where, of] = repo ? [`--repo ${repo}`, ` of ${repo}`] : [undefined, ''];
  if (name === 'tests-pass') return { text: 'Make the tests pass', command: testCommand(folder) };
  if (name === 'pr-merged') {
    if (repo && !pr)
      throw new MusterError('INVALID_INPUT', "With a repository, give the pull request's number.");
    return {
      text: `Get ${pr ? `pull request ${pr}${of}` : "this branch's pull request"} merged`,
      command: ghSays(
        ['pr view', pr, where],
        'state,mergeStateStatus,reviewDecision,url',
        'state',
        '"MERGED"',
      ),
    };
  }
  if (!tag) throw new MusterError('INVALID_INPUT', `The recipe ${name} needs the release's tag.`);
  return {
    text: `Publish the release ${tag}${of}`,
    command: ghSays(['release view', tag, where], 'isDraft,publishedAt,url', 'isDraft', 'false'),
  };
}
