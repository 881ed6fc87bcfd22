import { homePaths } from '../client/home.ts';
import { failToStart, runApp } from './desktop/app.ts';

// Node calls its SQLite experimental at each start, and Electron takes no --disable-warning.
process.removeAllListeners('warning').on('warning', (warning) => {
  if (warning.name !== 'ExperimentalWarning') console.error(warning);
});

runApp(homePaths()).catch(failToStart);
