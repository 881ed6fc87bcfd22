// Has OpenCode ask before it acts, which by default it does not. The last matching rule wins.
import { relative } from 'node:path';

const HARMLESS = {
  read: { '*': 'allow', '*.env': 'ask', '*.env.*': 'ask' },
  ...Object.fromEntries(
    ['glob', 'grep', 'list', 'todowrite', 'question', 'skill', 'task'].map((tool) => [tool, 'allow']),
  ),
};

const asTable = (rules) => (typeof rules === 'string' ? { '*': rules } : { ...rules });

/** The user's denials and particular allowances stand. One for all that a tool can do does not. */
function withoutBlanket(permission) {
  const entries = Object.entries(asTable(permission)).map(([tool, rules]) => {
    const table = asTable(rules);
    if (tool in HARMLESS || table['*'] !== 'allow') return [tool, rules];
    return [tool, typeof rules === 'string' ? 'ask' : { ...table, '*': 'ask' }];
  });
  return Object.fromEntries(entries.filter(([tool, rules]) => tool !== '*' || rules !== 'ask'));
}

function tightened(users, worktree, conductor) {
  const permission = { '*': 'ask', ...HARMLESS, ...withoutBlanket(users) };
  if (!conductor) return permission;
  const notes = conductor.notes.map((path) => [relative(worktree, path), 'allow']);
  return {
    ...permission,
    // A command is matched together with its redirections.
    bash: { ...asTable(permission.bash), 'muster *': 'allow', 'muster *>*': 'ask', 'muster *<*': 'ask' },
    edit: { ...asTable(permission.edit), ...Object.fromEntries(notes) },
  };
}

export default {
  id: 'muster-ask-first',
  server: async ({ worktree }, { conductor }) => ({
    async config(config) {
      config.permission = tightened(config.permission, worktree, conductor);
      for (const agent of Object.values(config.agent ?? {}))
        if (agent?.permission) agent.permission = withoutBlanket(agent.permission);
    },
  }),
};
