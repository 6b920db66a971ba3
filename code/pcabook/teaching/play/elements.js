// Making HTML elements, for playgrounds and for the site's scripts.

/**
 * An HTML element. Strings among the children stay text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @param {string} text @param {() => void} onclick */
export function button(text, onclick) {
  return make("button", { type: "button", className: "page-button", onclick }, text);
}

/** Changes an element's words, and keeps their node.
 * @param {Element} element @param {string} text */
export function write(element, text) {
  (element.firstChild ?? element.appendChild(new Text())).nodeValue = text;
}
