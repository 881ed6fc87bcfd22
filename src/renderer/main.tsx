import { createRoot } from 'react-dom/client';
import { App, Broken } from './app.tsx';
import { connect } from './connect.ts';

const root = createRoot(document.getElementById('root') ?? document.body);

connect().then(
  () => root.render(<App />),
  (error: unknown) => root.render(<Broken error={error} />),
);
