// The process that holds the ptys. It is given its socket's path, and ends when it has neither terminals nor clients.
import { rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { serveConnection } from './host-connection.ts';
import { sendFrame } from './protocol.ts';
import type { PtyTerminal } from './pty-terminal.ts';

/** For an engine that starts a host and dies before it connects. */
const FIRST_CLIENT_MS = 30_000;

const socketPath = process.argv[2] ?? '';
const terminals = new Map<string, PtyTerminal>();
const clients = new Set<Socket>();

function exitIfUnused(): void {
  if (terminals.size > 0 || clients.size > 0) return;
  server.close();
  process.exit();
}

function announceExit(terminal: PtyTerminal): void {
  terminal.on('exit', (exit) => {
    for (const client of clients) sendFrame(client, { type: 'exit', id: terminal.info.id, exit });
  });
}

const server = createServer((socket) => {
  clients.add(socket);
  serveConnection(socket, terminals, announceExit);
  socket.on('close', () => {
    clients.delete(socket);
    exitIfUnused();
  });
});

// Every terminal would die with this process, so a fault in one of them is only logged.
process.on('uncaughtException', (error) => console.error(error));

rmSync(socketPath, { force: true });
// The programs inherit the user's own mask, so it is narrowed only while the socket is made.
const mask = process.umask(0o177);
server.listen(socketPath, () => process.stdout.write('listening\n'));
process.umask(mask);
setTimeout(exitIfUnused, FIRST_CLIENT_MS).unref();
