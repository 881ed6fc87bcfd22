// A browser with nothing around the page, for a peer that is a web app.
const { app, BrowserWindow, Menu } = require('electron');

const { url, size } = JSON.parse(process.env.PAGE);
Menu.setApplicationMenu(null);
app.whenReady().then(() => new BrowserWindow(size).loadURL(url));
