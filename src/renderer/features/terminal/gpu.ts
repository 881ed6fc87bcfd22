import type { WebglAddon } from '@xterm/addon-webgl';
import type { Terminal } from '@xterm/xterm';

let Addon: typeof WebglAddon | undefined;

/** A page may hold only about 16 contexts, and one that is merely dropped counts until it is collected. */
function release(context: WebGL2RenderingContext | null): void {
  context?.getExtension('WEBGL_lose_context')?.loseContext();
}

/** Loads the WebGL renderer, on a machine whose graphics can run it. */
export async function prepareGpu(): Promise<void> {
  const context = document
    .createElement('canvas')
    .getContext('webgl2', { failIfMajorPerformanceCaveat: true });
  if (!context) return;
  release(context);
  Addon = (await import('@xterm/addon-webgl')).WebglAddon;
}

/** Draws with WebGL until the returned function is called. Without it, or once it is lost, the DOM renderer draws. */
export function drawWithGpu(terminal: Terminal, onFallback: () => void): () => void {
  if (!Addon) return () => {};
  const addon = new Addon();
  const stop = (): void => {
    const canvases = [...(terminal.element?.querySelectorAll('canvas') ?? [])];
    addon.dispose();
    for (const canvas of canvases) release(canvas.getContext('webgl2'));
  };
  addon.onContextLoss(() => {
    stop();
    onFallback();
  });
  try {
    terminal.loadAddon(addon);
  } catch {
    stop();
  }
  return stop;
}
