// Fits a chart that was specified for paper to the window, the theme and the pointer.

const NARROW = 560;
const NARROWEST = 260;
const WIDEST = 860;
const LETTER = 7; // pixels
const AXIS = 80;
const TITLE_LINE = /\S.{0,36}(?=\s|$)|\S+/g;
const MOST_COLUMNS_FITTED = 6;

/** Bars on a number line, whose width is given in pixels. */
const isThinBars = ({ mark }) => mark.type === "bar" && "size" in mark;

export function fitted(original, available) {
  const room = Math.min(Math.max(available, NARROWEST), WIDEST);
  const spec = structuredClone(original);
  spec.layer = spec.layer.flatMap((layer) => layer.layer ?? layer);
  const isHeatMap = spec.layer[0].mark === "rect";
  theme(spec);
  addCrosshair(spec);
  if (room < NARROW) narrow(spec, room);
  // A heat map keeps the size of its cells, and scrolls, unless a few must fit on a phone.
  const hasFewColumns = spec.layer[0].encoding.x.scale.domain?.length <= MOST_COLUMNS_FITTED;
  if (isHeatMap && !(room < NARROW && hasFewColumns)) return spec;
  for (const { mark } of spec.layer.filter(isThinBars)) {
    mark.size *= (room - AXIS) / spec.width;
    mark.xOffset *= (room - AXIS) / spec.width;
  }
  return { ...spec, width: room - 2 * spec.padding, autosize: { type: "fit-x" } };
}

function theme(spec) {
  const { color, backgroundColor } = getComputedStyle(document.body);
  const words = { labelColor: color, titleColor: color };
  Object.assign(spec.config.axis, words, { gridColor: "#88888855" });
  Object.assign(spec.config.legend, words);
  spec.config.title.color = color;
  spec.config.text = { color };
  spec.background = backgroundColor;
}

function narrow(spec, room) {
  spec.title = spec.title.match(TITLE_LINE); // one line would be cut short
  spec.padding = 2;
  Object.assign(spec.config.legend, { labelLimit: room - 90, orient: "bottom" });
  spec.config.axisQuantitative = { labelOverlap: true, labelSeparation: 4 };
  for (const { mark, encoding } of spec.layer) {
    if (isCrowded(encoding.x, room)) encoding.x.axis.labelAngle = -40;
    for (const { legend } of Object.values(encoding)) {
      if (legend?.columns) legend.columns = Math.ceil(legend.columns / 2);
    }
    // A guide's label moves inside the plot, which needs all the width there is.
    if (mark.x === "width") Object.assign(mark, { x: 0, dy: -8 });
  }
}

/** Whether names along the axis would collide. Short ones are thinned out instead. */
function isCrowded(x, room) {
  if (x?.type !== "ordinal" || x.axis.labelOverlap || x.axis.values) return false;
  const longest = Math.max(...x.scale.domain.map((name) => name.length));
  return LETTER * longest * x.scale.domain.length > room - AXIS;
}

/** Patches the compiled chart: Vega-Lite's own tooltip for the nearest mark finds no fields. */
export function withCrosshairTips(compiled) {
  for (const { name, encode } of compiled.marks) {
    if (name.endsWith("_voronoi")) encode.update.tooltip = { signal: "datum.datum.tip" };
  }
  return compiled;
}

/** Lines and thin bars are hard to point at, so anywhere above an x tells every figure there. */
function addCrosshair(spec) {
  const series = spec.layer.filter((layer) => layer.data && layer.encoding.tooltip);
  const isThin = (layer) => layer.mark.type === "line" || isThinBars(layer);
  if (!series.length || !series.every(isThin)) return;
  const { x, tooltip } = series[0].encoding;
  const tips = new Map();
  for (const point of series.flatMap((layer) => layer.data.values)) {
    if (!point.at) continue; // it only brings an outline down to zero
    const above = tips.get(point.x) ?? `${tooltip.at(-2).title}: ${point.at}`;
    tips.set(point.x, `${above}\n${point.name}: ${point.is}`);
  }
  const select = { type: "point", fields: ["x"], nearest: true };
  spec.layer.push({
    data: { values: [...tips].map(([x, tip]) => ({ x, tip })) },
    mark: { type: "rule", color: "#888" },
    params: [{ name: "pointed", select: { ...select, on: "pointermove", clear: "pointerout" } }],
    encoding: {
      x,
      opacity: { condition: { param: "pointed", empty: false, value: 1 }, value: 0 },
    },
  });
}
