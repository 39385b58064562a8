// Whatever changes calls `repaint`, and the whole page is described afresh.

const painters = [];
let isDue = false;
let wanted = null;
let focused = null;

export const onRepaint = (painter) => painters.push(painter);

export function repaint() {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    paint();
    if (wanted !== null) focusBox(wanted);
    wanted = null;
  });
}

/** A control that is off while an answer is on its way gets the keyboard back afterwards. */
function paint() {
  if (document.activeElement !== document.body) focused = document.activeElement;
  const wasOff = focused?.disabled;
  for (const painter of painters) painter();
  if (wasOff && !focused.disabled) focused.focus({ preventScroll: true });
}

/** Puts the keyboard on the control with this path, once it has been painted. */
export function focusOn(path) {
  wanted = path;
  repaint();
}

/** The control with this path, or else the nearest group that holds it. Its folds are opened. */
export function reveal(path) {
  const boxes = [...document.querySelectorAll("[data-path]")];
  for (const parts = path.split("."); parts.length; parts.pop()) {
    const box = boxes.find((each) => each.dataset.path === parts.join("."));
    if (!box) continue;
    for (let fold = box; (fold = fold.parentElement.closest("details"));) fold.open = true;
    return box;
  }
  return null;
}

function focusBox(path) {
  const box = reveal(path);
  (box?.querySelector("input, select, textarea, button") ?? box)?.focus();
}
