import { connect, type Socket } from 'node:net';

/** Resolves to nothing only when it is certain that nobody listens there. */
export function connectIfListening(path: string): Promise<Socket | undefined> {
  return new Promise((resolve, reject) => {
    const socket = connect(path, () => resolve(socket));
    // A later error is followed by 'close', which the socket's owner handles.
    socket.on('error', (error: NodeJS.ErrnoException) => {
      // A reset comes from a listener that closed while this connection was in its queue.
      if (['ENOENT', 'ECONNREFUSED', 'ECONNRESET'].includes(error.code ?? '')) resolve(undefined);
      else reject(error);
    });
  });
}
