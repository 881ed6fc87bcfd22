import { homePaths } from '../client/home.ts';
import { failToStart, runApp } from './desktop/app.ts';

// Node calls its SQLite experimental at each start, and Electron takes no --disable-warning.
process.removeAllListeners('warning').on('warning', (warning) => {
  if (warning.name !== 'ExperimentalWarning') console.error(warning);
});

// Electron's own handler opens a message box, and the engine would stand still until someone closed it.
process.on('uncaughtException', (error) => console.error(error));

runApp(homePaths()).catch(failToStart);
