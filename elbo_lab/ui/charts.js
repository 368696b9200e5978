// @ts-check
// Draws charts.py with Plotly, in the colours of the page's theme.

import { html, isDark, set } from "./dom.js";
import { Popover } from "./parts.js";

/** @typedef {import("./channel.js").Channel} Channel */

/** @type {Promise<any>} */
const library = new Promise((resolve, reject) => {
  const src = new URL("../plotly.js", import.meta.url).href;
  // Plotly measures its text once, so the page's font has to be there, Greek and all.
  const font = document.fonts.load(`1em ${getComputedStyle(document.body).fontFamily}`, "aμ").catch(() => {});
  const onload = () => font.then(() => resolve(Reflect.get(window, "Plotly")));
  document.head.append(html("script", { src, onload, onerror: reject }));
});

const ZOOM = {
  displaylogo: false,
  showTips: false,
  doubleClick: "reset",
  modeBarButtons: [["zoomIn2d", "zoomOut2d", "resetScale2d"]],
};
const NO_ZOOM = { displayModeBar: false, showAxisDragHandles: false, showTips: false };
const PIXELS = new Set(["size", "width", "standoff", "l", "r", "t", "b"]);
const INK_ON_DARK = "#fafafa"; // as in palette.py, whose style for paper finds it by this value
const AT_ONCE = { transition: { duration: 0 }, frame: { duration: 0, redraw: false } };

/** @param {Element} element */
function template(element) {
  const { color: ink, fontFamily } = getComputedStyle(element);
  const color = isDark(element) ? INK_ON_DARK : ink;
  const axis = {
    automargin: true,
    gridcolor: "rgba(128,128,128,0.18)",
    zerolinecolor: "rgba(128,128,128,0.45)",
    title: { standoff: 6, font: { size: 14 } },
  };
  return {
    layout: {
      font: { color, family: fontFamily, size: 13 },
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      // Room for a row of legend and for most ticks. A chart that needs more is drawn twice.
      margin: { l: 54, r: 18, t: 42, b: 47 },
      xaxis: axis,
      yaxis: axis,
      legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", bgcolor: "rgba(0,0,0,0)" },
      hoverlabel: { font: { size: 13 } },
      modebar: { bgcolor: "rgba(0,0,0,0)", color: "#888", activecolor: color },
    },
  };
}

/** Where a stylesheet sets `--magnify`, it decides a chart's height, and all in it grows so much.
 * @param {Element} element */
function magnification(element) {
  return Number(getComputedStyle(element).getPropertyValue("--magnify"));
}

/** @param {string} json @param {number} factor */
function magnified(json, factor) {
  if (!factor) return JSON.parse(json);
  return JSON.parse(json, (key, value) =>
    PIXELS.has(key) && typeof value === "number" ? factor * value : value,
  );
}

/** A slide sets `--least-text`. @param {Element} element */
function leastText(element) {
  return Number.parseFloat(getComputedStyle(element).getPropertyValue("--least-text")) || 0;
}

/** No font in a layout or a trace is left under this size. @param {any} spec @param {number} least */
function enlargeFonts(spec, least) {
  for (const [key, value] of Object.entries(spec)) {
    if (!value || typeof value !== "object" || typeof value[0] === "number") continue;
    if (key.endsWith("font") && value.size < least) value.size = least;
    else enlargeFonts(value, least);
  }
}

/** On a slide a chart pays for its large text with fewer ticks, and with “(higher is better)”.
 * @param {any} layout @param {number} height @param {number} least */
function project(layout, height, least) {
  enlargeFonts(layout, least);
  const theme = layout.template.layout;
  theme.margin = { l: 30, r: 14, t: 22, b: 26 };
  if (layout.margin?.b) layout.margin.b = Math.max(layout.margin.b, 3.2 * least); // ticks and a title
  theme.legend.tracegroupgap = 0;
  theme.xaxis.ticklabelstandoff = 4;
  theme.yaxis.ticklabelstandoff = 2;
  layout.uniformtext = { mode: "hide", minsize: least };
  const uprights = Object.keys(layout).filter((key) => key.startsWith("yaxis"));
  for (const axis of uprights.map((key) => layout[key])) {
    const [from, to] = axis.domain ?? [0, 1];
    axis.nticks = Math.max(3, Math.floor(((to - from) * (height - 100)) / (2 * least)));
  }
  const headings = layout.annotations?.filter((/** @type {any} */ each) => each.xref === "paper") ?? [];
  for (const title of [...uprights.map((key) => layout[key].title), ...headings]) {
    if (title?.text) title.text = title.text.replace(/ \([^()]*(higher|lower) [^()]*\)$/, "");
  }
}

/** What the axes, the legend and the styling take from a trace. @param {any} trace */
function withoutPoints({ type, x = [], y, base, text, ...style }) {
  const categories = typeof x[0] === "string" && x;
  return [type, categories, type === "bar" && x.length, style];
}

/** A path of dots needs our stylesheet for its round ends, and a file has none. @param {any} shape */
function asMarkers({ path, line, opacity }) {
  const points = [...path.matchAll(/M([^,]+),([^Z]+)Z/g)];
  const [x, y] = [1, 2].map((axis) => points.map((point) => Number(point[axis])));
  return { x, y, mode: "markers", marker: { color: line.color, size: line.width, opacity } };
}

/** Download a chart as it stands, zoom included, on the page's colour.
 * @param {any} plot @param {string} format @param {string} paper */
async function download(plot, format, paper) {
  const { template: theme, ...own } = plot.layout;
  const font = { ...theme.layout.font, family: "Arial, Helvetica, sans-serif" }; // a file has no web font
  const layout = { ...own, template: { layout: { ...theme.layout, font } }, paper_bgcolor: paper };
  const words = plot.ariaLabel.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["chart"];
  const size = { width: plot.clientWidth, height: plot.clientHeight, scale: format === "png" ? 3 : 1 };
  const file = { format, filename: words.slice(0, 8).join("-"), ...size };
  const dots = (own.shapes ?? []).filter((/** @type {any} */ shape) => shape.name === "dots").map(asMarkers);
  await (await library).downloadImage({ data: [...dots, ...plot.data], layout }, file);
}

/** The menu in a chart's corner. @param {HTMLElement} plot @param {Channel} channel */
function downloads(plot, channel) {
  const menu = new Popover(channel);
  for (const format of ["svg", "png"]) {
    const onclick = () => download(plot, format, getComputedStyle(menu.parent).backgroundColor);
    menu.parent.append(html("button", { class: "button", onclick }, `${format.toUpperCase()} image`));
  }
  const label = "Save this chart";
  menu.show({ part: "ui/parts:Popover", key: "", label, parts: [], menu: true, primary: false });
  menu.button.title = label;
  menu.element.className = "chart-menu";
  return menu.element;
}

export class Chart {
  element = html("div", { class: "lab-plot", role: "figure" });
  resizer = new ResizeObserver(() => this.resize());
  drawn = { traces: "", frame: "" };
  width = 0;
  height = 0;
  factor = 0;
  least = 0;
  missed = false; // whether its part came while its page was left
  /** @type {Py.ui.Chart | null} */ part = null;

  /** @param {Channel} channel */
  constructor(channel) {
    this.menu = downloads(this.element, channel);
  }

  /** Points that merely move within fixed axes are redrawn alone, which is twice as fast.
   * @param {Py.ui.Chart} part */
  async show(part) {
    const { element } = this;
    this.part = part;
    element.style.height = `calc(${part.height}px * var(--stretch, 1))`; // a slide sets that
    set(element, "aria-label", part.description);
    const Plotly = await library;
    if (this.part !== part) return;
    this.missed = !element.isConnected;
    if (this.missed) return this.resizer.observe(element); // which tells when it is back
    if (Reflect.get(element, "_dragging")) {
      setTimeout(() => this.part === part && this.show(part), 200); // or the zoom box would go
      return;
    }
    const onDark = isDark(element) ? part.on_dark : {};
    const themed = (/** @type {unknown} */ spec) =>
      JSON.stringify(spec).replace(/#[0-9a-f]{6}/g, (colour) => onDark[colour] ?? colour);
    const touch = matchMedia("(pointer: coarse)").matches;
    const zooms = part.zooms && (part.zooms_on_touch || !touch);
    const dragmode = zooms && !touch ? "zoom" : false; // a swipe has to scroll the page
    const factor = magnification(element);
    const own = magnified(themed({ template: template(element), ...part.layout }), factor);
    if (zooms && touch) own.margin = { ...own.margin, r: 30 }; // the zoom buttons never fade there
    const least = leastText(element);
    const styled = factor || getComputedStyle(element).getPropertyValue("--stretch");
    this.height = (styled && element.clientHeight) || part.height; // measuring costs a layout
    if (least) project(own, this.height, least);
    const layout = { uirevision: "kept", dragmode, height: this.height, ...own };
    const before = this.drawn;
    const shape = part.zooms || part.traces.map(withoutPoints);
    this.drawn = { traces: themed(part.traces), frame: JSON.stringify([layout, shape]) };
    const sameFrame = before.frame === this.drawn.frame;
    if (sameFrame && before.traces === this.drawn.traces) return;
    const data = magnified(this.drawn.traces, factor);
    for (const trace of least ? data : []) {
      enlargeFonts(trace, least);
      if (trace.textposition === "outside") trace.constraintext = "none";
    }
    if (sameFrame && !part.zooms) return Plotly.animate(element, { data }, AT_ONCE);
    this.width = element.clientWidth;
    // Or its legend would keep the old place.
    if (factor !== this.factor || least !== this.least) Plotly.purge(element);
    Object.assign(this, { factor, least });
    await Plotly.react(element, data, { width: this.width || null, ...layout }, zooms ? ZOOM : NO_ZOOM);
    if (!this.part || this.menu.parentNode) return;
    element.append(this.menu);
    this.resizer.observe(element);
  }

  async resize() {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!width || !this.part) return;
    const least = leastText(this.element);
    if (this.missed || least !== this.least || (least && height !== this.height)) return this.show(this.part);
    if (width === this.width && height === this.height) return;
    Object.assign(this, { width, height });
    await (await library).relayout(this.element, { width, height });
  }

  close() {
    this.part = null;
    this.resizer.disconnect();
    library.then((Plotly) => Plotly.purge(this.element));
  }
}
