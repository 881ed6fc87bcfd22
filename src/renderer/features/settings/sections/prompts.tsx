import type { ReactNode } from 'react';
import { TextSetting } from '../controls.tsx';
import { NamedEntries } from '../named-entries.tsx';

export function PromptsSection(): ReactNode {
  return (
    <NamedEntries<string>
      table="prompts"
      noun="prompt"
      help="Text that you send often. Insert it into a task or a message, or into a session with “Insert saved prompt…”."
      example="Review"
      canRename
      create={() => ''}
      summary={(text) => text.trim() || 'Empty'}
    >
      {(name) => (
        <TextSetting
          at={['prompts', name]}
          label="Text"
          placeholder="What should the agent do?"
          multiline
          required
        />
      )}
    </NamedEntries>
  );
}
