// On a phone the answer lies below the controls, so its first sentence waits at the foot of the
// screen. On any screen it is also the keyboard's short cut to the answer.

import { button, h } from "../lib/dom.js";
import { repaint } from "../lib/screen.js";
import { counted } from "../lib/values.js";
import { asked, isBusy, isFresh } from "../answer/asking.js";
import { isExample } from "../work/items.js";
import { itemsIn } from "./address.js";

const results = document.getElementById("results");
let isOutOfSight = false;

export function startPeek() {
  const follow = (changes) => repaint((isOutOfSight = !changes.at(-1).isIntersecting));
  new IntersectionObserver(follow, { rootMargin: "0px 0px -140px 0px" }).observe(results);
}

export function peek(view) {
  const { answer, problem } = asked;
  const words = problem?.message ?? answer?.headline ?? "Working…";
  const flags = [
    itemsIn(view).some(isExample) && "Example",
    !problem && answer?.doubts?.length > 0 && counted(answer.doubts.length, "doubt"),
    !problem && answer && !isFresh() && !isBusy() && "Out of date",
  ];
  const jump = () => {
    results.focus({ preventScroll: true });
    results.scrollIntoView();
  };
  const state = [isOutOfSight && "wanted", problem ? "wrong" : !isFresh() && "stale"]
    .filter(Boolean)
    .join(" ");
  return button(
    [h("span", words), h("b", [...flags, "Go to the answer"].filter(Boolean).join(" · "))],
    jump,
    state,
    { id: "peek" },
  );
}
