import { createRoot } from 'react-dom/client';
import { App, Broken } from './app.tsx';
import { connect } from './connect.ts';

const root = createRoot(document.getElementById('root') ?? document.body);

function start(): void {
  root.render(null);
  connect().then(
    () => root.render(<App />),
    (error: unknown) => root.render(<Broken error={error} onRetry={start} />),
  );
}

start();
