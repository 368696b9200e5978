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

/** Draw or update a chart. Updates that arrive faster than they can be drawn are skipped. */
export async function draw(element, figure) {
  element.figure = figure;
  element.style.height = `${figure.height}px`;
  element.setAttribute("role", "figure");
  element.setAttribute("aria-label", figure.description);
  const Plotly = await loadPlotly(figure.library);
  if (element.figure !== figure || !element.isConnected) return;
  if (element._dragging) {
    // Redrawing now would cancel the zoom box.
    setTimeout(() => element.figure === figure && draw(element, figure), 200);
    return;
  }

  const { traces, layout } = recolour(
    { traces: figure.traces, layout: figure.layout },
    isDark(element) ? figure.onDark : {},
  );
  // On a touch screen a swipe over a chart has to scroll the page.
  const dragmode = matchMedia("(pointer: coarse)").matches ? false : "zoom";
  const defaults = { uirevision: "kept", dragmode, template: template(element) };
  await Plotly.react(element, traces, { ...defaults, ...layout }, CONFIG);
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
  const signature = JSON.stringify([figure, isDark(element)]);
  if (signature !== element.signature || !element.data) draw(element, figure);
  element.signature = signature;
  // Streamlit also calls this for a render that a newer one overtook, with the chart still shown.
  return () => setTimeout(() => element.isConnected || discard(element));
}
