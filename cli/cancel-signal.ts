/** npm and `timeout` each pass one signal on twice, which is not the user insisting. */
const ECHO_MS = 1000;

/** Aborts at Ctrl-C or SIGTERM, so that the work can end in order. A second one exits at once. */
export function cancelSignal(): AbortSignal {
  const cancel = new AbortController();
  let firstAt: number | undefined;
  // Not `once`: a library's exit hook kills the process when it finds itself the only listener.
  for (const signal of ["SIGINT", "SIGTERM"]) {
    process.on(signal, () => {
      firstAt ??= Date.now();
      if (Date.now() - firstAt > ECHO_MS) process.exit(1);
      cancel.abort();
    });
  }
  return cancel.signal;
}
