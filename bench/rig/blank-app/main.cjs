// The least that an Electron and React app can be: the floor for launch time and memory.
const { join } = require('node:path');
const { app, BrowserWindow, Menu } = require('electron');

Menu.setApplicationMenu(null);
app
  .whenReady()
  .then(() => new BrowserWindow({ width: 1440, height: 900 }).loadFile(join(__dirname, 'index.html')));
