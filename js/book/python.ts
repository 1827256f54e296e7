/** The page's one Python. It starts at the first request, and is replaced after it is stopped. */
import type { Marks } from "../lib/sketchpad";
import type { Recording } from "../lib/stepper/recording";

const MOST_SECONDS = 10;
const TOO_LONG = `Stopped after ${MOST_SECONDS} seconds. Is there a loop that never ends?`;
const NOT_SERVED =
  "A browser runs Python only in a book that comes from a web server. " +
  "Run python -m http.server in the book's folder, and open the address that it prints.";
const WORKER = new URL("worker.js", (document.currentScript as HTMLScriptElement).src);

/** What book/page.py answers. `isStopped` marks a run that had to be ended. */
export interface Reply {
  error?: string;
  isStopped?: boolean;
  printed?: string;
  text?: string;
  verdict?: { status: string; headline: string; message: string; hasCase: boolean };
  caption?: string;
  marks?: Marks;
  recording?: Recording<unknown>;
}

let worker: Worker | null = null;
let queue: Promise<unknown> = Promise.resolve();
let interrupt = (_reason: string) => {};

/** Requests are answered in turn. `onStatus` hears what this one is waiting for. */
export function ask(request: object, onStatus: (status: string) => void): Promise<Reply> {
  onStatus("Waiting…");
  const reply = queue.then(() => exchange(request, onStatus));
  queue = reply;
  return reply;
}

export function stop(): void {
  interrupt("Stopped.");
}

async function exchange(request: object, onStatus: (status: string) => void): Promise<Reply> {
  if (location.protocol === "file:") return { error: NOT_SERVED };
  let timer = 0;
  try {
    if (!worker) {
      onStatus("Starting Python…");
      worker = new Worker(WORKER, { type: "module" });
      await nextMessage(worker);
    }
    onStatus("Running…");
    timer = setTimeout(() => interrupt(TOO_LONG), 1000 * MOST_SECONDS);
    worker.postMessage(JSON.stringify(request));
    return JSON.parse(await nextMessage(worker));
  } catch (error) {
    // Only ending its worker stops Python on a static host, which can't share memory with it.
    worker?.terminate();
    worker = null;
    return { error: (error as Error).message, isStopped: true };
  } finally {
    clearTimeout(timer);
  }
}

function nextMessage(from: Worker): Promise<string> {
  return new Promise((resolve, reject) => {
    interrupt = (reason) => reject(new Error(reason));
    from.onmessage = ({ data }) => resolve(data);
    from.onerror = (event) => {
      event.preventDefault();
      interrupt(`Python failed: ${event.message ?? "its files could not be loaded"}. Try again.`);
    };
  });
}
