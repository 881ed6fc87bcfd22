// Loaded before a peer's main script, and again in its page, where it marks the first frame with text in a terminal.
if (process.type === 'browser') {
  require('electron').app.once('session-created', (session) =>
    session.registerPreloadScript({ type: 'frame', filePath: __filename }),
  );
} else {
  const observer = new MutationObserver(() => {
    if (!document.querySelector('.xterm-rows')?.textContent.trim()) return;
    performance.mark('usable');
    observer.disconnect();
  });
  observer.observe(document, { childList: true, subtree: true });
}
