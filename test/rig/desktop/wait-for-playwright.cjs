// Playwright can hang on a page that loads while it attaches, so the app waits until it has.
// Playwright's own loader does the same, but also sets Chromium switches that no user has.
const { app } = require('electron');

const attached = new Promise((resolve) => Object.assign(globalThis, { __playwright_run: resolve }));
const ready = Promise.all([app.whenReady(), attached]);
app.whenReady = () => ready;
