// Lays out the parts of a picture: text, charts, and rows of these. What is there already is kept.

import { discard, draw } from "../components/plot.js";

export function remove(element) {
  for (const chart of [element, ...element.querySelectorAll("*")]) if (chart.figure) discard(chart);
  element.remove();
}

/** Give an element one child of each class. */
function children(element, classes) {
  const wrong = classes.findIndex((name, at) => !element.children[at]?.classList.contains(name));
  [...element.children].slice(wrong < 0 ? classes.length : wrong).forEach(remove);
  for (const className of classes.slice(element.children.length)) {
    element.append(Object.assign(document.createElement("div"), { className }));
  }
  return [...element.children];
}

/** Return the charts' elements, each with its figure. */
function arrange(element, parts) {
  const kind = (part) => (part.traces ? "lab-plot" : part.columns ? "lab-row" : "lab-text");
  return children(element, parts.map(kind)).flatMap((child, at) => {
    const part = parts[at];
    if (part.traces) return [[child, part]];
    if (part.columns) {
      return children(child, part.columns.map(() => "lab-stack")).flatMap((column, place) => {
        column.style.flexGrow = part.widths[place];
        return arrange(column, part.columns[place]);
      });
    }
    if (child.source !== part) child.innerHTML = child.source = part;
    return [];
  });
}

export function showParts(element, parts) {
  const charts = arrange(element, parts);
  return Promise.all(charts.map(([chart, figure]) => draw(chart, figure, { fixedAxes: true })));
}
