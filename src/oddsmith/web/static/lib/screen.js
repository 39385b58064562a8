// Whatever changes calls `repaint`, and the whole page is described afresh.

const painters = [];
let isDue = false;
let wanted = null;

export const onRepaint = (painter) => painters.push(painter);

export function repaint() {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    for (const painter of painters) painter();
    if (wanted !== null) focusBox(wanted);
    wanted = null;
  });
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
