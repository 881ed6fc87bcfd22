import { homePaths } from '../client/home.ts';
import { failToStart, runApp } from './desktop/app.ts';

runApp(homePaths()).catch(failToStart);
