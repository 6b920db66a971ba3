// A line that tells how a request to Python is going, with Stop and Retry.
import { button, make, say } from "./dom";
import type { News, Request } from "./messages";
import { Ended, type Python } from "./python";

export class Activity {
  readonly #status = make("span", { className: "page-status", role: "status" });
  readonly #bar = make("progress", { hidden: true, ariaLabel: "Python's download" });
  readonly #stop = button("Stop", () => this.python.stop());
  readonly #retry = button("Retry", () => this.retry());
  readonly parts = [this.#stop, this.#retry, this.#bar, this.#status];
  busy = false;

  /** `home` takes the focus from a button that goes away. */
  constructor(
    readonly python: Python,
    readonly home: HTMLElement,
    readonly retry: () => void,
  ) {
    this.#offer();
  }

  say(text: string, fraction?: number): void {
    say(this.#status, text);
    this.#bar.hidden = fraction === undefined;
    this.#bar.value = fraction ?? 0;
  }

  /** False if Python was stopped or failed, which the line then says. */
  async ask(request: Request, news: (news: News) => void): Promise<boolean> {
    this.busy = true;
    this.#offer();
    // Most runs end sooner, and a button that only flickers is of no use.
    const slow = setTimeout(() => this.#offer(this.#stop), 300);
    try {
      await this.python.ask(request, { news, waiting: this.say.bind(this) });
      this.#offer();
      return true;
    } catch (error) {
      const stopped = error instanceof Ended && !error.failed;
      this.say((error as Error).message);
      this.#offer(stopped ? undefined : this.#retry);
      return false;
    } finally {
      clearTimeout(slow);
      this.busy = false;
    }
  }

  #offer(offered?: HTMLElement): void {
    for (const control of [this.#stop, this.#retry]) {
      if (control === document.activeElement) this.home.focus({ preventScroll: true });
      control.hidden = control !== offered;
    }
  }
}
