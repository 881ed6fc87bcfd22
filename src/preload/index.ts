import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { type Bridge, IPC } from '../shared/bridge.ts';

declare const process: { platform: string };

const bridge: Bridge = {
  platform: process.platform,
  call: (name, input) => ipcRenderer.invoke(IPC.call, name, input),
  desktop: (name, input) => ipcRenderer.invoke(IPC.desktop, name, input),
  pathForFile: (file) => webUtils.getPathForFile(file as File),
  subscribe(listener) {
    const forward = (_event: unknown, push: Parameters<typeof listener>[0]): void => listener(push);
    ipcRenderer.on(IPC.push, forward);
    return () => void ipcRenderer.off(IPC.push, forward);
  },
};

contextBridge.exposeInMainWorld('muster', bridge);

window.addEventListener('message', (event) => {
  if (event.source === window && event.data?.type === IPC.terminal) {
    ipcRenderer.postMessage(IPC.terminal, event.data, [...event.ports]);
  }
});
