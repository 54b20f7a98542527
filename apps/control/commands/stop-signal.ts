/** Listens for good: a terminal and npm each pass on the same Ctrl-C, and the second must not cut the first short. */
export function stopSignal(): AbortSignal {
  const stopping = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stopping.abort());
  return stopping.signal;
}
