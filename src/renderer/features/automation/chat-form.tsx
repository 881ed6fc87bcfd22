import { type ReactNode, useState } from 'react';
import {
  type Chat,
  CHAT_SERVICES,
  type ChatServiceName,
  SERVICE_LABELS,
  TOKEN_NAMES,
} from '../../../shared/chat.ts';
import { call } from '../../bridge.ts';
import { type Option, SelectField, TextField } from '../../ui/form.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import { openDialog } from '../overlays/store.ts';
import { PairingDialog, PeopleDialog } from './chat-dialogs.tsx';
import { useConductorNames } from './form-choices.ts';
import type { AutomationAction } from './kind.ts';
import { showAutomation } from './show.ts';

const INBOX = '';

const WHERE_FROM: Record<ChatServiceName, string[]> = {
  telegram: ['Send /newbot to @BotFather. The bot must be one that no other program uses.'],
  slack: [
    'From an app with Socket Mode and Interactivity on, the scopes chat:write and im:history, and the event message.im.',
    'With the scope connections:write.',
  ],
};

/** With a `chat`, it replaces that one's tokens. */
export function ChatForm({ chat }: { chat?: Chat }): ReactNode {
  const conductors = useConductorNames();
  const [service, setService] = useState<ChatServiceName>(chat?.service ?? CHAT_SERVICES[0]);
  const [conductor, setConductor] = useState(INBOX);
  const [name, setName] = useState(chat?.name ?? '');
  const [api, setApi] = useState('');
  const [tokens, setTokens] = useState<Record<string, string>>({});
  const given = TOKEN_NAMES[service].map((label) => tokens[label]?.trim());

  async function save(): Promise<void> {
    const pairing = await call('chat.add', {
      service,
      name: name.trim() || undefined,
      conductor: conductor || undefined,
      api: api.trim() || undefined,
      tokens: given.join('\n'),
    });
    if (pairing.chat.users.length === 0) openDialog(<PairingDialog {...pairing} />);
    showAutomation({ kind: 'chat', id: pairing.chat.name });
  }

  return (
    <FormDialog
      title={chat ? `New token for ${chat.name}` : 'New chat'}
      action={chat ? 'Replace' : 'Connect'}
      canSubmit={given.every(Boolean)}
      onSubmit={save}
    >
      {!chat && (
        <div className="grid grid-cols-2 gap-3">
          <SelectField
            label="Service"
            value={service}
            options={CHAT_SERVICES.map((one) => [one, SERVICE_LABELS[one]])}
            onChange={setService}
          />
          <SelectField
            label="Connect it with"
            value={conductor}
            options={[
              [INBOX, 'The inbox'],
              ...conductors.map((one): Option => [one, `The conductor ${one}`]),
            ]}
            onChange={setConductor}
          />
        </div>
      )}
      {TOKEN_NAMES[service].map((label, index) => (
        <TextField
          key={label}
          label={label}
          kind="secret"
          hint={chat ? undefined : WHERE_FROM[service][index]}
          value={tokens[label] ?? ''}
          onChange={(value) => setTokens({ ...tokens, [label]: value })}
        />
      ))}
      {!chat && (
        <div className="grid grid-cols-2 gap-3">
          <TextField label="Name" placeholder={service} value={name} onChange={setName} />
          <TextField
            label="API address"
            placeholder={`${SERVICE_LABELS[service]}’s own`}
            value={api}
            onChange={setApi}
          />
        </div>
      )}
    </FormDialog>
  );
}

export function chatActions({ name }: Pick<Chat, 'name'>): AutomationAction[] {
  async function replaceToken(): Promise<void> {
    const chat = (await call('chat.list', {})).find((one) => one.name === name);
    if (chat) openDialog(<ChatForm chat={chat} />);
  }
  return [
    { label: 'Pair…', run: async () => openDialog(<PairingDialog {...await call('chat.pair', { name })} />) },
    { label: 'People…', run: () => openDialog(<PeopleDialog name={name} />) },
    { label: 'New token…', run: replaceToken },
    {
      label: 'Remove…',
      confirm: {
        title: `Remove ${name}?`,
        text: 'Its tokens are deleted, and nobody stays paired. The bot itself stays.',
      },
      run: () => call('chat.remove', { name }),
    },
  ];
}
