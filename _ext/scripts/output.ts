// What a cell printed. It takes the place of the book's output at the first run.
import { make } from "./dom";
import type { PythonError } from "./messages";

export class Output {
  readonly #stored: HTMLElement | null;
  readonly #text = make("pre", { className: "printed", tabIndex: 0 });
  readonly #error = make("pre", { className: "error" });
  readonly #box = make("div", { className: "cell-result", hidden: true });

  constructor(
    readonly input: HTMLElement,
    readonly correct: string,
  ) {
    this.#stored = input.parentElement?.querySelector(".cell_output") ?? null;
    input.after(make("div", { ariaLive: "polite" }, this.#box));
  }

  show(text: string, error?: PythonError | null): void {
    if (this.#stored) this.#stored.hidden = true;
    this.#text.textContent = text;
    this.#error.textContent = error?.text ?? "";
    this.#box.replaceChildren(this.#text, this.#error);
    this.#box.hidden = !text && !error;
    const solved = !error && text.split("\n").includes(this.correct);
    this.#box.classList.toggle("solved", solved);
    // The end of a long output has the verdict, and the word that it was cut.
    this.#text.scrollTop = this.#text.scrollHeight;
  }

  /** Whether this text is on show already, and no error with it. */
  shows(text: string): boolean {
    if (this.#box.hidden && !this.#stored?.hidden) {
      const stored = this.#stored?.querySelector("pre")?.textContent ?? "";
      return stored.trim() === text.trim();
    }
    return this.#text.textContent === text && !this.#error.textContent;
  }

  offer(control: HTMLElement): void {
    this.#box.append(control);
  }

  showStored(): void {
    if (this.#stored) this.#stored.hidden = false;
    this.#box.hidden = true;
  }

  /** Output from other code than the editor's must not pass for this code's. */
  set outdated(is: boolean) {
    this.input.parentElement?.classList.toggle("outdated", is);
  }
}
