import type Conf from 'conf';
import type { HomePaths } from '../../client/home.ts';
import type { Engine } from './engine-api.ts';

export interface EngineOptions {
  paths: HomePaths;
  /** electron-store in the app; its base class, conf, without a window. */
  openStore(location: { cwd: string; name: string }): Conf;
  /** Given by the app. Without it the engine is headless, and yields to an opening app. */
  desktop?: { show(sessionId?: string): void };
  /** The engine has closed itself, after a shutdown or a hand-over, and the process should end. */
  onClosed(): void;
}

/** Resolves to null when another engine keeps the home. A second app has then shown the first one's window. */
export declare function startEngine(options: EngineOptions): Promise<Engine | null>;
