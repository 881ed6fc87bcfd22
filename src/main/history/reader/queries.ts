import { findConversation, projects, readMessages, readPassages, versionOf } from './conversations.ts';
import { search } from './search.ts';
import { spent } from './spent.ts';

/** What the engine can ask of the index, with `History.ask`. Each takes the database and an input, in the reader's process. */
export const QUERIES = {
  open: (): void => {},
  search,
  projects,
  findConversation,
  versionOf,
  readPassages,
  readMessages,
  spent,
};
