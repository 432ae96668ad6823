import { send, unreachable } from "./calls.js";
import { toHttp } from "./contract.js";
import { Refusal } from "./refusal.js";
import { ServerEvents } from "./server-events.js";

const LONGEST_PAUSE_MILLIS = 5000;

/** The gateway sends a keep-alive every 15 seconds. */
const SILENCE_MILLIS = 40_000;

/**
 * Reads a stream until it ends or the signal aborts, connecting again whenever it drops. It fails only with a Refusal
 * that another try would not mend. A hidden tab lets go of its connection, as a browser allows six to a host.
 * @template {Api.Method} M
 * @param {M} method
 * @param {() => Api.Request<M>} request asked at each connection, so that it can give the latest cursor
 * @param {{ signal: AbortSignal, onMessage: (message: Api.Reply<M>) => void, onDrop?: () => void }} listener
 */
export async function follow(method, request, { signal, onMessage, onDrop }) {
  let failures = 0;
  while (!signal.aborted) {
    const connection = new AbortController();
    const until = AbortSignal.any([signal, connection.signal]);
    try {
      if (document.hidden) {
        await nextVisibilityChange(until);
        continue;
      }
      nextVisibilityChange(until).then(() => connection.abort());
      for await (const message of messages(toHttp(method, request()), until)) {
        failures = 0;
        onMessage(message);
      }
      return;
    } catch (error) {
      if (until.aborted) continue;
      const refusal = Refusal.from(error);
      // A stream ends with its token. The gateway has a new one for the next.
      if (!refusal.passing && refusal.status !== 401) throw refusal;
      if (refusal.passing || failures > 0) onDrop?.();
      await new Promise((done) => setTimeout(done, Math.min(250 * 2 ** failures++, LONGEST_PAUSE_MILLIS)));
    } finally {
      connection.abort();
    }
  }
}

/** @param {AbortSignal} signal also ends the wait */
function nextVisibilityChange(signal) {
  return new Promise((done) => {
    document.addEventListener("visibilitychange", done, { once: true, signal });
    signal.addEventListener("abort", done);
  });
}

/**
 * @param {{ verb: string, url: string }} http
 * @param {AbortSignal} signal
 */
async function* messages(http, signal) {
  const silence = new AbortController();
  const watchForSilence = () => setTimeout(() => silence.abort(), SILENCE_MILLIS);
  let timer = watchForSilence();
  try {
    const { body } = await send(http, { signal: AbortSignal.any([signal, silence.signal]) });
    const reader = (body ?? unreachable()).pipeThrough(new TextDecoderStream()).getReader();
    const events = new ServerEvents();
    for (;;) {
      const { value } = await reader.read().catch(unreachable);
      clearTimeout(timer);
      timer = watchForSilence();
      for (const { name, data } of events.read(value ?? unreachable())) {
        if (name === "end") return;
        if (name === "error") throw new Refusal(data);
        yield data;
      }
    }
  } finally {
    clearTimeout(timer);
  }
}
