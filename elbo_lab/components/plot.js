// Draws a figure from plot.py with Plotly.react, in the colours of the page's theme.

let library;

function loadPlotly(path) {
  library ??= new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = new URL(path, document.baseURI);
    script.onload = () => resolve(window.Plotly);
    script.onerror = (error) => {
      library = undefined; // the next update tries again
      reject(error);
    };
    document.head.append(script);
  });
  return library;
}

export function isDark(element) {
  return getComputedStyle(element).colorScheme === "dark";
}

function template(element) {
  const { color, fontFamily } = getComputedStyle(element);
  const axis = {
    automargin: true,
    gridcolor: "rgba(128,128,128,0.18)",
    zerolinecolor: "rgba(128,128,128,0.45)",
    title: { standoff: 6 },
  };
  return {
    layout: {
      font: { color, family: fontFamily, size: 13 },
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      margin: { l: 52, r: 12, t: 30, b: 42 },
      xaxis: axis,
      yaxis: axis,
      legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", bgcolor: "rgba(0,0,0,0)" },
      modebar: { bgcolor: "rgba(0,0,0,0)", color: "#888", activecolor: color },
    },
  };
}

function recolour(value, onDark) {
  const swap = (colour) => onDark[colour] ?? colour;
  return JSON.parse(JSON.stringify(value).replace(/#[0-9a-f]{6}/g, swap));
}

const CONFIG = {
  displaylogo: false,
  showTips: false,
  doubleClick: "reset",
  modeBarButtons: [["zoomIn2d", "zoomOut2d", "resetScale2d"]],
};
const NO_ZOOM = { displayModeBar: false, showAxisDragHandles: false, showTips: false };
const AT_ONCE = { transition: { duration: 0 }, frame: { duration: 0, redraw: false } };

/** What the axes, the legend and the styling take from a trace. */
function withoutPoints({ type, x, y, base, text, ...style }) {
  const categories = typeof x[0] === "string" && x;
  return [type, categories, type === "bar" && x.length, style];
}

/** Draw or update a chart. Updates that arrive faster than they can be drawn are skipped.
 *  With `fixedAxes` it cannot be zoomed, and points that merely move are redrawn alone, which is
 *  twice as fast. On a touch screen the zoom buttons always show and cover something, so there a
 *  chart has them only with `zoomOnTouch`. */
export async function draw(element, figure, options = {}) {
  const { fixedAxes = false, zoomOnTouch = false } = options;
  element.figure = figure;
  element.style.height = `${figure.height}px`;
  element.setAttribute("role", "figure");
  element.setAttribute("aria-label", figure.description);
  const Plotly = await loadPlotly(figure.library);
  if (element.figure !== figure || !element.isConnected) return;
  if (element._dragging) {
    // Redrawing now would cancel the zoom box.
    setTimeout(() => element.figure === figure && draw(element, figure, options), 200);
    return;
  }

  const { traces, layout } = recolour(
    { traces: figure.traces, layout: figure.layout },
    isDark(element) ? figure.onDark : {},
  );
  const touch = matchMedia("(pointer: coarse)").matches;
  const zooms = !fixedAxes && !layout.xaxis?.fixedrange && (zoomOnTouch || !touch);
  const dragmode = zooms && !touch ? "zoom" : false; // a swipe has to scroll the page
  const whole = { uirevision: "kept", dragmode, template: template(element), ...layout };
  const before = element.data && element.drawn;
  const now = {
    traces: JSON.stringify(traces),
    frame: JSON.stringify([whole, fixedAxes && traces.map(withoutPoints)]),
  };
  element.drawn = now;
  if (before?.frame === now.frame && before.traces === now.traces) return;
  if (before?.frame === now.frame && fixedAxes) await Plotly.animate(element, { data: traces }, AT_ONCE);
  else await Plotly.react(element, traces, whole, zooms ? CONFIG : NO_ZOOM);
  if (!element.resizer) {
    element.resizer = new ResizeObserver(() => element.offsetWidth && Plotly.Plots.resize(element));
    element.resizer.observe(element);
  }
}

export function discard(element) {
  element.resizer?.disconnect();
  window.Plotly?.purge(element);
}

export default function render({ data: [figure], parentElement }) {
  let element = parentElement.querySelector(".lab-plot");
  if (!element) {
    element = parentElement.appendChild(document.createElement("div"));
    element.className = "lab-plot";
  }
  draw(element, figure);
  return () => discard(element);
}
