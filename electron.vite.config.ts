import tailwindcss from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';
import { terminalSymbols } from './scripts/lib/terminal-symbols.mjs';

export default defineConfig({
  main: {
    build: {
      rolldownOptions: {
        input: {
          index: 'src/main/index.ts',
          serve: 'src/main/serve.ts',
          history: 'src/main/history/process-main.ts',
          'sharing-worker': 'src/main/sharing/worker.ts',
        },
        // Chunks stay beside the entries, so that every bundle is two folders below the install root.
        output: { format: 'cjs', entryFileNames: '[name].cjs', chunkFileNames: '[name]-[hash].cjs' },
      },
    },
  },
  preload: {
    // A sandboxed preload cannot be an ES module.
    build: { rolldownOptions: { output: { format: 'cjs', entryFileNames: '[name].cjs' } } },
  },
  // The first bundle holds React and xterm.js, both of which the launch needs.
  renderer: {
    plugins: [react(), tailwindcss(), terminalSymbols()],
    worker: { format: 'es' },
    build: { minify: true, chunkSizeWarningLimit: 800 },
  },
});
