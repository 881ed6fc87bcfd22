/** A skill's instructions, for an agent that takes them as plain text. */
export function withoutFrontMatter(skill: string): string {
  return skill.replace(/^---\n.*?\n---\n+/s, '');
}
