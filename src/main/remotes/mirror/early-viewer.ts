import type { TerminalColours } from '../../../shared/terminal-port.ts';
import type { TerminalSize, Viewer, ViewerSink } from '../../terminals/terminal-host.ts';

/** A viewer of a terminal that cannot be opened yet. It drops keys, which could answer another question by then. */
export function earlyViewer(opening: Promise<Viewer>, sink: ViewerSink): Viewer {
  let viewer: Viewer | undefined;
  let isClosed = false;
  const last: { size?: TerminalSize; colours?: TerminalColours } = {};
  opening.then(
    (opened) => {
      if (isClosed) return opened.close();
      viewer = opened;
      if (last.size) opened.resize(last.size);
      if (last.colours) opened.setColours(last.colours);
    },
    () => isClosed || sink.closed(),
  );
  return {
    input: (bytes) => viewer?.input(bytes),
    paste: (text) => viewer?.paste(text),
    acknowledge: (byteCount) => viewer?.acknowledge(byteCount),
    resize(size) {
      last.size = size;
      viewer?.resize(size);
    },
    setColours(colours) {
      last.colours = colours;
      viewer?.setColours(colours);
    },
    close() {
      isClosed = true;
      viewer?.close();
    },
  };
}
