import type { TextOnly } from '../adapter.ts';

const POLICY = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n';

export const textOnly: TextOnly = {
  launch({ installFile }) {
    const policy = installFile('gemini-no-tools.toml', POLICY);
    // The first outranks the user's rules, but is ignored on a machine that has a central policy.
    return { args: [`--admin-policy=${policy}`, `--policy=${policy}`, '--skip-trust'] };
  },
};
