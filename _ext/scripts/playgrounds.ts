// Puts a live playground in the place of each still one.
import "../../code/pcabook/teaching/play/view.css";
import { type Frame, PlaygroundView } from "../../code/pcabook/teaching/play/view";
import { Activity } from "./activity";
import type { Python } from "./python";

export function addPlaygrounds(programs: string[], python: Python): void {
  document.querySelectorAll(".playground-still").forEach((still, index) => {
    const layout = JSON.parse(still.querySelector("script")?.textContent ?? "");
    const view = new PlaygroundView(layout, async (state) => {
      let frame: Frame | undefined;
      await activity.ask({ program: programs[index], ...state }, (news) => {
        frame = news.frame;
        activity.say("");
      });
      return frame;
    });
    const activity = new Activity(python, view.reset, () => view.catchUp());
    view.status.append(...activity.parts);
    still.replaceWith(view.element);
  });
}
