// Saved work that has no cell to go to, shown under the chapter's title.
import { button, make } from "./dom";
import type { Stray } from "./store";

const EXPLANATION =
  "Code that you wrote here is kept below, since no cell can hold it: the chapter has " +
  "changed, or two tabs edited the same cell. Copy what you want.";

export class Strays {
  readonly element = make("div", { className: "strays", role: "status" });
  #shown = "[]";

  constructor(
    readonly discard: (id: string) => void,
    readonly download: () => void,
  ) {}

  show(strays: Stray[]): void {
    if (this.#shown === JSON.stringify(strays)) return;
    this.#shown = JSON.stringify(strays);
    const parts = strays.flatMap(({ id, code }) => [
      make("pre", { tabIndex: 0 }, code),
      button("Delete", () => confirm("Delete this code for good?") && this.discard(id)),
    ]);
    this.element.replaceChildren(...parts);
    if (!strays.length) return;
    this.element.prepend(make("p", {}, EXPLANATION));
    this.element.append(button("Download my notebook", this.download));
  }
}
