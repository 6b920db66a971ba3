// The page's side of the worker: starting it, asking it, and ending it.
import type { FromWorker, News, Request } from "./messages";

export interface Listener {
  /** What Python is doing before it gets to this request. */
  waiting(text: string, fraction?: number): void;
  news(news: News): void;
}

/** Python was ended before it answered. Asking again starts it afresh. */
export class Ended extends Error {
  constructor(
    message: string,
    readonly failed: boolean,
  ) {
    super(message);
  }
}

type Job = Listener & { resolve(): void; reject(reason: Ended): void };

export class Python {
  #worker: Worker | undefined;
  #ready = false;
  #received = 0;
  #jobs: Job[] = [];

  constructor(readonly bytes: number) {}

  start(): Worker {
    if (!this.#worker) {
      const address = new URL("worker.js", import.meta.url);
      this.#worker = new Worker(address, { type: "module" });
      this.#worker.onmessage = ({ data }) => this.#hear(data);
      this.#worker.onerror = (event) => {
        event.preventDefault();
        this.#fail(event.message || "no answer");
      };
    }
    return this.#worker;
  }

  ask(request: Request, listener: Listener): Promise<void> {
    return new Promise((resolve, reject) => {
      this.start().postMessage(request);
      this.#jobs.push({ ...listener, resolve, reject });
      if (!this.#ready) this.#tellProgress();
      else if (this.#jobs.length > 1) listener.waiting("Waiting for other code…");
    });
  }

  /** A static host cannot send the headers that an interrupt needs. */
  stop(why = new Ended("Stopped.", false)): void {
    if (this.#worker) this.#worker.onmessage = null;
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#ready = false;
    this.#received = 0;
    for (const job of this.#jobs.splice(0)) job.reject(why);
  }

  #hear(message: FromWorker): void {
    switch (message.kind) {
      case "received":
        this.#received = message.bytes;
        this.#tellProgress();
        break;
      case "ready":
        this.#ready = true;
        for (const job of this.#jobs.slice(1)) job.waiting("Waiting for other code…");
        break;
      case "news":
        this.#jobs[0].news(message.news);
        break;
      case "answered":
        this.#jobs.shift()?.resolve();
        break;
      case "failed":
        this.#fail(message.reason);
    }
  }

  #tellProgress(): void {
    const fraction = this.#received / this.bytes;
    const text = fraction < 1 ? "Downloading Python…" : "Starting Python…";
    for (const job of this.#jobs) job.waiting(text, fraction);
  }

  #fail(reason: string): void {
    const cause = reason.split("\n")[0].slice(0, 100);
    const text = this.#ready
      ? `Python crashed (${cause}), perhaps for lack of memory.`
      : `Python could not be downloaded (${cause}). Check your connection; if this ` +
        "goes on, reload the page.";
    this.stop(new Ended(text, true));
  }
}
