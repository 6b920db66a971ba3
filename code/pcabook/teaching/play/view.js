// A playground in a browser. It holds the reader's state, and asks Python for frames.
import { CONTROLS } from "./controls.js";
import { PanelView } from "./drawing.js";
import { button, make, write } from "./elements.js";

/**
 * @typedef {Record<string, unknown>} Values
 * @typedef {{ marks: import("./drawing.js").Mark[][], text: string, memory: unknown[] }}
 *   Frame
 * @typedef {{ values: Values, memory: unknown[] }} State
 *
 * @typedef {object} Layout
 * @property {string} alt
 * @property {import("./drawing.js").PanelLayout[]} panels
 * @property {import("./controls.js").ControlLayout[]} controls
 * @property {[string, Values][]} examples
 * @property {Frame} first
 */

const STALE_AFTER_MS = 300;
const SPEAK_AFTER_MS = 500;

export class PlaygroundView {
  reset = button("Reset", () => this.#reset());
  /** For the host to say how its Python is doing. */
  status = make("div", { className: "playground-status" });
  #sentence = make("p", { className: "playground-sentence" });
  #spoken = make("p", { className: "playground-spoken", role: "status" });
  #layout;
  #ask;
  #panels;
  /** @type {Map<string, import("./controls.js").Control>} */
  #controls = new Map();
  /** @type {Values} */
  #values = {};
  /** The values that the frame on show was drawn for. @type {Values} */
  #drawn = {};
  /** @type {unknown[]} */
  #memory = [];
  #asking = false;
  #resets = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #speaking;

  /** `ask` gives no frame if Python has failed or was stopped.
   * @param {Layout} layout @param {(state: State) => Promise<Frame | undefined>} ask */
  constructor(layout, ask) {
    this.#layout = layout;
    this.#ask = ask;
    this.#panels = layout.panels.map((panel) => new PanelView(panel));
    const sliders = make("div", { className: "playground-sliders" });
    const buttons = make("div", { className: "playground-buttons" });
    for (const control of layout.controls) {
      const { name, kind, panel } = control;
      const host = {
        panel: this.#panels[panel],
        sliders,
        buttons,
        get: () => this.#values[name],
        set: (/** @type {unknown} */ value) => this.#change({ [name]: value }),
      };
      this.#controls.set(name, CONTROLS[kind](control, host));
    }
    const examples = layout.examples.map(([name, values]) =>
      button(name, () => this.#change(values)),
    );
    buttons.append(...examples);
    const advice = make("div", {}, ...this.#advice());
    const panels = this.#panels.map((panel) => panel.element);
    this.element = make(
      "div",
      { className: "playground", role: "group", ariaLabel: layout.alt },
      sliders,
      make("div", { className: "playground-panels" }, ...panels),
      make("div", { className: "playground-readout" }, this.#sentence, this.status),
      buttons,
      make("div", { className: "playground-foot" }, advice, this.reset),
      this.#spoken,
    );
    this.element.dataset.lmSuppressShortcuts = "true"; // JupyterLab's
    this.#reset();
    clearTimeout(this.#speaking);
  }

  /** One question at a time, always about the newest values, so that none queue up. */
  async catchUp() {
    if (this.#asking) return;
    this.#asking = true;
    while (this.#outdated().length) {
      const [values, resets] = [this.#values, this.#resets];
      const slow = setInterval(() => this.#markStale(), STALE_AFTER_MS);
      this.element.ariaBusy = "true";
      const frame = await this.#ask({ values, memory: this.#memory });
      clearInterval(slow);
      if (!frame) break;
      if (resets === this.#resets) this.#show(frame, values);
    }
    this.#asking = false;
    this.#markStale();
    this.element.ariaBusy = "false";
  }

  #advice() {
    return /** @type {const} */ (["hint", "keys"]).map((kind) => {
      const sentences = new Set([...this.#controls.values()].map((c) => c[kind]));
      const className = `playground-${kind}`;
      return make("p", { className }, [...sentences].filter(Boolean).join(" "));
    });
  }

  #outdated() {
    return this.#layout.controls.filter(
      ({ name, heeded }) => heeded && this.#values[name] !== this.#drawn[name],
    );
  }

  /** A frame for other values must not pass for this one. Turning outdates no scene. */
  #markStale() {
    const kinds = this.#outdated().map(({ kind }) => kind);
    const stale = kinds.every((kind) => kind === "Turn") ? "flat" : "all";
    this.element.dataset.stale = kinds.length ? stale : "";
  }

  /** @param {Values} changes */
  #set(changes) {
    this.#values = { ...this.#values, ...changes };
    for (const name in changes) this.#controls.get(name)?.show(changes[name]);
  }

  /** @param {Values} changes */
  #change(changes) {
    this.#set(changes);
    this.catchUp();
  }

  #reset() {
    this.#resets += 1;
    this.#set(Object.fromEntries(this.#layout.controls.map((c) => [c.name, c.start])));
    this.#show(this.#layout.first, this.#values);
  }

  /** @param {Frame} frame @param {Values} values */
  #show({ marks, text, memory }, values) {
    [this.#drawn, this.#memory] = [values, memory];
    for (const [i, panel] of this.#panels.entries()) panel.show(marks[i] ?? []);
    write(this.#sentence, text);
    this.element.dataset.stale = "";
    clearTimeout(this.#speaking);
    this.#speaking = setTimeout(
      () => this.#spoken.replaceChildren(text),
      SPEAK_AFTER_MS,
    );
  }
}
