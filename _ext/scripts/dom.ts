export { button, make } from "../../code/pcabook/teaching/play/elements";

/** Rewriting the same words would make a screen reader say them again. */
export function say(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}
