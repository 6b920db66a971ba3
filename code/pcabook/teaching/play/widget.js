// Connects a playground to a notebook's kernel, through anywidget.
import { PlaygroundView } from "./view.js";

/**
 * @typedef {{ id: number, frame: import("./view.js").Frame }} Reply
 * @typedef {object} Model
 * @property {(name: "playground") => import("./view.js").Layout} get
 * @property {(content: object) => void} send
 * @property {(event: "msg:custom", hear: (reply: Reply) => void) => void} on
 */

const WAITING = "Waiting for the kernel. If it has restarted, run this cell again.";

/** @param {{ model: Model, el: HTMLElement }} view */
function render({ model, el }) {
  /** @type {(reply: Reply) => void} */
  let hear = () => {};
  model.on("msg:custom", (reply) => hear(reply));
  const view = new PlaygroundView(
    model.get("playground"),
    (state) =>
      new Promise((resolve) => {
        const id = Math.random(); // Every view of this widget hears every reply.
        const slow = setTimeout(() => view.status.replaceChildren(WAITING), 1500);
        hear = (reply) => {
          if (reply.id !== id) return;
          clearTimeout(slow);
          view.status.replaceChildren();
          resolve(reply.frame);
        };
        model.send({ id, ...state });
      }),
  );
  el.append(view.element);
}

export default { render };
