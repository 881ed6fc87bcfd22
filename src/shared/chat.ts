export const CHAT_SERVICES = ['telegram', 'slack'] as const;

export type ChatServiceName = (typeof CHAT_SERVICES)[number];

export const SERVICE_LABELS: Record<ChatServiceName, string> = { telegram: 'Telegram', slack: 'Slack' };

export const TOKEN_NAMES: Record<ChatServiceName, string[]> = {
  telegram: ['Bot token'],
  slack: ['Bot token (xoxb-…)', 'App-level token (xapp-…)'],
};

export const PAIRING_MINUTES = 15;

export interface ChatUser {
  /** The service's own. */
  id: string;
  name: string;
  /** The conversation that they sent the code in. They are heard there alone, and posts go there. */
  place: string;
  pairedAt: number;
}

/** A bot, and whom it connects with what. Never its tokens. */
export interface Chat {
  name: string;
  service: ChatServiceName;
  /** The bot's name at the service. */
  bot: string;
  /** Absent for the inbox. */
  conductor?: string;
  users: ChatUser[];
  /** It neither listens nor sends. */
  halted?: 'paused' | 'stopped';
}

export interface Pairing {
  chat: Chat;
  /** Whoever first sends it to the bot is paired. */
  code: string;
  expiresAt: number;
  /** Opens the bot with the code filled in. */
  link?: string;
}
