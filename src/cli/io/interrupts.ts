/* An interrupt waits until no output is half written. Without a handler it would end the process on the spot. */

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

let holders = 0;
let pending: NodeJS.Signals | undefined;
let notify: (() => void) | undefined;

function note(signal: NodeJS.Signals): void {
  pending ??= signal;
  notify?.();
}

function release(): void {
  if (--holders > 0) return;
  for (const signal of SIGNALS) process.off(signal, note);
  if (pending) process.kill(process.pid, pending);
}

/**
 * Holds interrupts back until the returned function is called, and then ends the process by the one that came.
 * A worker thread gets no signals, so the main thread must hold them for it.
 */
export function holdInterrupts(onInterrupt?: () => void): () => void {
  if (holders++ === 0) for (const signal of SIGNALS) process.on(signal, note);
  notify = onInterrupt ?? notify;
  // A signal is only seen when the event loop polls, which may have just happened.
  return () => void setImmediate(() => setImmediate(release));
}
