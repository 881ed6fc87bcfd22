import { type ReactNode, useEffect } from 'react';
import { ConversationView } from './conversation-view.tsx';
import { SearchView } from './search-view.tsx';
import { follow } from './searching.ts';
import { useHistory } from './store.ts';
import './history.css';

export function HistoryPage(): ReactNode {
  const reading = useHistory((state) => state.reading);
  useEffect(() => follow(), []);
  return reading ? <ConversationView key={JSON.stringify(reading)} reading={reading} /> : <SearchView />;
}
