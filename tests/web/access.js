// What on the page is hard to see, to read or to touch. It gives a line for each fault.
() => {
  const brush = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const lightness = (...colours) => {
    for (const colour of colours) {
      brush.fillStyle = colour;
      brush.fillRect(0, 0, 1, 1);
    }
    const linear = (c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
    const [r, g, b] = [...brush.getImageData(0, 0, 1, 1).data].map((c) => linear(c / 255));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const grounds = (each) => (each ? [...grounds(each.parentElement), getComputedStyle(each).backgroundColor] : []);
  const faults = [];
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page is too wide");
  for (const each of document.querySelectorAll("body *:not(svg *, option)")) {
    if (!each.checkVisibility() || each.closest(":disabled, .underlay")) continue;
    const fault = (what) => faults.push(`${what}: ${each.outerHTML.slice(0, 90)}`);
    if ([...each.childNodes].some((node) => node instanceof Text && node.data.trim())) {
      const ratio = lightness(...grounds(each), getComputedStyle(each).color) / lightness(...grounds(each));
      if (Math.max(ratio, 1 / ratio) < 4.5) fault("faint");
    }
    if (each.matches("a, button, input, select, textarea, summary")) {
      const { width, height } = (each.closest(".tick") ?? each).getBoundingClientRect();
      if (Math.min(width, height) < 43.5) fault("small");
      if (!(each.ariaLabel || each.labels?.length || each.textContent.trim())) fault("unnamed");
    }
    if (each.matches("#answer :is(td, th)") && each.getBoundingClientRect().right > innerWidth) fault("off the screen");
    if (each.matches("#answer :not(.stacked) > table td")) {
      const heading = each.closest("table").tHead?.rows[0].cells[each.cellIndex];
      if (heading && heading.offsetLeft !== each.offsetLeft) fault("not under its heading");
    }
    if (each.title && each.title !== each.ariaLabel) fault("help that needs a hover");
  }
  return faults;
}
