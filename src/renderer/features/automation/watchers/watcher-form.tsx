import { type ReactNode, useState } from 'react';
import type { Input } from '../../../../shared/contract.ts';
import type { WatcherSource } from '../../../../shared/contract/watchers.ts';
import {
  DEFAULT_PORTS,
  MAIL_TRUSTS,
  WATCHER_LABELS,
  WATCHER_TYPES,
  type WatcherType,
} from '../../../../shared/watcher.ts';
import { call } from '../../../bridge.ts';
import { LABEL, TextField } from '../../../ui/form.tsx';
import { Segmented } from '../../../ui/segmented.tsx';
import { FormDialog } from '../../forms/form-dialog.tsx';
import { announce } from '../../overlays/toast-store.ts';
import { showAutomation } from '../show.ts';
import { copyToken } from './token.ts';

interface Setting {
  key: 'port' | 'bind' | 'allowHosts' | 'topic' | 'server' | 'user' | 'folder' | 'caFile' | 'secret';
  label: string;
  placeholder?: string;
  hint?: string;
  isNeeded?: true;
  isHalf?: true;
}

const listener = (port: number): Setting[] => [
  { key: 'port', label: 'Port', placeholder: String(port), isHalf: true },
  { key: 'bind', label: 'Listen on', placeholder: '127.0.0.1', isHalf: true },
  {
    key: 'allowHosts',
    label: 'Tunnel or proxy',
    placeholder: 'hooks.example.com',
    hint: 'The host names under which requests from other machines arrive, if any do.',
  },
];

const TOPIC: Setting[] = [
  {
    key: 'topic',
    label: 'Topic',
    hint: 'Anyone who knows it can publish, so make it long and random.',
    isNeeded: true,
  },
  { key: 'server', label: 'Server', placeholder: 'https://ntfy.sh', isHalf: true },
  { key: 'secret', label: 'Access token', placeholder: 'If the topic needs one', isHalf: true },
];

const FORMS: Record<WatcherType, { about: string; settings: Setting[] }> = {
  webhook: {
    about: 'Takes posts from scripts, CI and monitors. It gets a token that they must send.',
    settings: listener(DEFAULT_PORTS.webhook),
  },
  github: {
    about: "Takes a repository's webhook, and checks each delivery's signature.",
    settings: [
      {
        key: 'secret',
        label: 'Secret',
        hint: "The same as in the webhook's settings on GitHub.",
        isNeeded: true,
      },
      ...listener(DEFAULT_PORTS.github),
    ],
  },
  ntfy: { about: 'Follows an ntfy topic, such as one that you post to from your phone.', settings: TOPIC },
  slack: {
    about:
      'Follows an ntfy topic that a relay fills with Slack messages. To talk to a conductor, add a chat.',
    settings: TOPIC,
  },
  email: {
    about: 'Reads new mail over IMAP, and leaves it unread.',
    settings: [
      { key: 'server', label: 'IMAP server', placeholder: 'imap.gmail.com', isNeeded: true, isHalf: true },
      { key: 'user', label: 'Login', placeholder: 'me@example.com', isNeeded: true, isHalf: true },
      { key: 'secret', label: 'Password', hint: 'For Gmail and iCloud, an app password.', isNeeded: true },
      { key: 'folder', label: 'Folder or label', placeholder: 'INBOX', isHalf: true },
      { key: 'caFile', label: 'Certificate file', placeholder: 'If it is self-signed', isHalf: true },
    ],
  },
};

type Trust = (typeof MAIL_TRUSTS)[number];

const TRUSTS: Record<Trust, { label: string; about: string }> = {
  known: {
    label: 'Known servers',
    about: 'Gmail, iCloud and Fastmail vouch for senders. From any other server, each mail waits for you.',
  },
  server: {
    label: 'This server',
    about: 'Only if it adds Authentication-Results to all mail from outside.',
  },
  from: { label: 'Any From', about: 'Unchecked mail is routed too, though anyone can write any From.' },
};

function valueOf(key: Setting['key'], text: string): unknown {
  if (!text) return undefined;
  if (key === 'allowHosts') return text.split(/[\s,]+/).filter(Boolean);
  return key === 'port' && /^\d+$/.test(text) ? Number(text) : text;
}

function draftsOf({ type, ...values }: WatcherSource): Record<string, string> {
  return Object.fromEntries(
    Object.entries(values).map(([key, value]) => [`${type} ${key}`, [value].flat().join(', ')]),
  );
}

export function WatcherForm({ watcher }: { watcher?: { name: string; source: WatcherSource } }): ReactNode {
  const [name, setName] = useState(watcher?.name ?? '');
  const [type, setType] = useState<WatcherType>(watcher?.source.type ?? 'webhook');
  const [trust, setTrust] = useState<Trust>(
    (watcher?.source.type === 'email' && watcher.source.trust) || 'known',
  );
  // By type, so that a password is never sent to another type's server.
  const [drafts, setDrafts] = useState(() => (watcher ? draftsOf(watcher.source) : {}));
  const { about, settings } = FORMS[type];
  const textOf = ({ key }: Setting): string => drafts[`${type} ${key}`] ?? '';
  const isKept = ({ key }: Setting): boolean => !!watcher && key === 'secret';
  const isMissing = (setting: Setting): boolean =>
    !!setting.isNeeded && !isKept(setting) && !textOf(setting).trim();

  async function save(): Promise<void> {
    // One that is left empty goes back to its default.
    const { secret, ...typed } = Object.fromEntries(
      settings.map((one) => [one.key, valueOf(one.key, textOf(one).trim())]),
    );
    const values = type === 'email' ? { ...typed, trust } : typed;
    const fields = { name: name.trim(), secret: secret as string | undefined };
    if (watcher) return void (await call('watcher.set', { ...fields, settings: values }));
    const made = await call('watcher.create', {
      ...values,
      ...fields,
      type,
      start: true,
    } as Input<'watcher.create'>);
    if (type === 'webhook')
      announce(`Senders need the token of ${made.name}.`, {
        label: 'Copy it',
        run: () => copyToken(made.name),
      });
    showAutomation({ kind: 'watcher', id: made.name });
  }

  return (
    <FormDialog
      title={watcher ? `Edit ${name}` : 'New watcher'}
      action={watcher ? 'Save' : 'Start watcher'}
      canSubmit={!!name.trim() && !settings.some(isMissing)}
      onSubmit={save}
    >
      {!watcher && (
        <>
          <TextField label="Name" placeholder="builds" value={name} onChange={setName} />
          <div>
            <Segmented
              label="Type"
              value={type}
              options={WATCHER_TYPES.map((one) => [one, WATCHER_LABELS[one]])}
              onChange={setType}
            />
            <p className="mt-1.5 text-sm text-faint">{about}</p>
          </div>
        </>
      )}
      <div className="grid grid-cols-2 gap-x-3 gap-y-4">
        {settings.map((setting) => (
          <div key={setting.key} className={setting.isHalf ? undefined : 'col-span-2'}>
            <TextField
              label={setting.label}
              placeholder={isKept(setting) ? 'Empty keeps it as it is' : setting.placeholder}
              hint={setting.hint}
              kind={setting.key === 'secret' ? 'secret' : 'line'}
              value={textOf(setting)}
              onChange={(text) => setDrafts({ ...drafts, [`${type} ${setting.key}`]: text })}
            />
          </div>
        ))}
      </div>
      {type === 'email' && (
        <div>
          <p className={LABEL}>Who may vouch for a sender</p>
          <Segmented
            label="Who may vouch for a sender"
            value={trust}
            options={MAIL_TRUSTS.map((one) => [one, TRUSTS[one].label])}
            onChange={setTrust}
          />
          <p className="mt-1.5 text-sm text-faint">{TRUSTS[trust].about}</p>
        </div>
      )}
    </FormDialog>
  );
}
