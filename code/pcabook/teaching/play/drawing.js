// Draws a panel's marks, which marks.py has already placed, as SVG.
import { make, write } from "./elements.js";

/**
 * @typedef {{ color: string, paths: number[][][], width: number, opacity: number,
 *   fill: number, dashed: boolean }} Paths
 * @typedef {{ color: string, text: string, at: number[], anchor: string, size: number,
 *   angle: number }} Words
 * @typedef {Paths | Words} Mark
 * @typedef {{ size: number[], box: number[], x: number[], y: number[], frame: Mark[] }}
 *   PanelLayout
 */

/** @param {string} tag @param {Record<string, string | number>} attributes */
function svg(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  update(element, attributes);
  return element;
}

/** @param {Element} element @param {Record<string, string | number>} attributes */
function update(element, attributes) {
  for (const name in attributes) {
    const value = String(attributes[name]);
    if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
}

/** The dark theme swaps some of the book's colours. @param {string} color */
export const themed = (color) => `var(--c${color.slice(1)}, ${color})`;

export class PanelView {
  /** The directions that point right and up, for points in space. @type {number[][]} */
  #view = [];
  /** @type {Mark[]} */
  #marks = [];
  #frame = svg("g", {});
  #plot;
  /** Lies over the plot, and holds what the reader handles. */
  surface = make("div", { className: "playground-surface" });

  /** @param {PanelLayout} layout */
  constructor(layout) {
    this.layout = layout;
    const [wide, high] = layout.size;
    const [x, y, width, height] = layout.box;
    const viewBox = layout.box.join(" ");
    this.#plot = svg("svg", {
      x,
      y,
      width,
      height,
      viewBox,
      class: "playground-marks",
    });
    const picture = svg("svg", {
      viewBox: `0 0 ${wide} ${high}`,
      "aria-hidden": "true",
    });
    picture.append(this.#frame, this.#plot);
    this.element = make(
      "div",
      { className: "playground-panel" },
      picture,
      this.surface,
    );
    this.element.style.setProperty("--width", String(wide));
    Object.assign(this.surface.style, {
      left: `${(100 * x) / wide}%`,
      top: `${(100 * y) / high}%`,
      width: `${(100 * width) / wide}%`,
      height: `${(100 * height) / high}%`,
    });
  }

  /** @param {Mark[]} marks */
  show(marks) {
    this.#marks = marks;
    if (!this.#frame.firstChild) this.#fill(this.#frame, this.layout.frame);
    this.#fill(this.#plot, marks);
  }

  /** @param {number[][]} view */
  turn(view) {
    this.#view = view;
    this.#fill(this.#frame, this.layout.frame);
    this.#fill(this.#plot, this.#marks);
  }

  /** Elements are reused, since each new one makes the browser restyle the whole page.
   * @param {Element} parent @param {Mark[]} marks */
  #fill(parent, marks) {
    marks.forEach((mark, i) => {
      const tag = "text" in mark ? "text" : "path";
      if (parent.children[i]?.tagName !== tag) {
        parent.children[i]?.remove();
        parent.insertBefore(svg(tag, {}), parent.children[i] ?? null);
      }
      const element = parent.children[i];
      const look = "text" in mark ? this.#words(mark) : this.#paths(mark);
      update(element, { ...look, style: `color: ${themed(mark.color)}` });
      if ("text" in mark) write(element, mark.text);
    });
    while (parent.children.length > marks.length) parent.lastChild?.remove();
  }

  /** @param {number[]} point */
  #place(point) {
    if (point.length === 2) return point;
    const [x, y, width, height] = this.layout.box;
    const [right, up] = this.#view.map((direction) =>
      direction.reduce((sum, entry, i) => sum + entry * point[i], 0),
    );
    return [x + width / 2 + right, y + height / 2 - up];
  }

  /** @param {Paths} mark */
  #paths({ paths, width, opacity, fill, dashed }) {
    // A step of no length gives a lone point its round cap.
    const pieces = paths.map(
      (path) => `M${path.map((p) => this.#place(p)).join(" ")}h0`,
    );
    return {
      d: pieces.join(""),
      "stroke-width": width,
      "stroke-opacity": opacity,
      "stroke-dasharray": dashed ? `${2 + width} ${3 + 1.5 * width}` : "none",
      fill: fill ? "currentColor" : "none",
      "fill-opacity": fill * opacity,
    };
  }

  /** @param {Words} mark */
  #words({ at, anchor, size, angle }) {
    const transform = `translate(${this.#place(at)}) rotate(${-angle})`;
    return { transform, "font-size": size, "text-anchor": anchor };
  }
}
