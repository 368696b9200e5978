import { html, set, svg, whenChanged } from "./dom.js";
import { renderer } from "./outbox.js";
import { Pad } from "./pad.js";

/** A funnel with a column of units for each hidden layer, lit by how strongly they fire. */
function network(kind, name, formula) {
  const units = svg("g");
  const narrowing = kind === "encoder";
  const half = (x) => 24 + 0.32 * (narrowing ? 112 - x : x - 18); // of the funnel's height at x
  const picture = svg(
    "svg",
    { viewBox: "-12 0 154 112", "aria-hidden": true },
    svg("path", { class: "arrow", d: "M-10 56H12m-5-5 5 5-5 5M118 56h22m-5-5 5 5-5 5" }),
    svg("path", { class: "funnel", d: `M18 ${56 - half(18)}L112 ${56 - half(112)}v${2 * half(112)}L18 ${56 + half(18)}z` }),
    units,
  );
  const draw = whenChanged((layers) =>
    units.replaceChildren(
      ...layers.flatMap((layer, depth) => {
        const x = 18 + (94 * (depth + 1)) / (layers.length + 1);
        const pitch = (2 * half(x) - 14) / layer.length;
        return layer.map((firing, k) =>
          svg("rect", {
            x: x - 7,
            y: 56 + pitch * (k - layer.length / 2),
            width: 14,
            height: pitch - 1,
            rx: 1,
            opacity: 0.13 + 0.87 * Math.sqrt(firing),
          }),
        );
      }),
    ),
  );
  const element = html("figure", { class: `network ${kind}` }, html("figcaption", {}, `${name} `, formula), picture);
  return { element, draw };
}

function latentRow([name, mean, std, epsilon, s]) {
  const cell = (text, kind = "") => html("td", { class: kind }, text);
  return html(
    "tr",
    {},
    ...[cell(mean, "q"), cell("+", "sign"), cell(std, "q"), cell("·", "sign"), cell(epsilon)],
    ...[cell("=", "sign"), cell(s, "s"), html("th", { scope: "row" }, name)],
  );
}

export default renderer((root, outbox) => {
  let noise = 0;
  const pad = new Pad((drawing) => outbox.send({ drawing }));
  const eraser = html("button", { "aria-pressed": false }, "Eraser");
  const erase = (on) => set(eraser, { "aria-pressed": (pad.erasing = on) });
  eraser.onclick = () => erase(!pad.erasing);
  const clear = html("button", { onclick: () => (erase(false), pad.clear()) }, "Clear");
  const tools = html("div", { class: "tools" }, html("span", {}, "Draw on it"), clear, eraser);
  const observed = html("img", { class: "tile" });
  const decoded = html("img", { class: "tile", alt: "The mean of p(o|s)" });
  const likelihood = html("strong", { "data-number": "likelihood" });
  const encoder = network("encoder", "encoder", html("span", { class: "q" }, "q(s|o)"));
  const decoder = network("decoder", "decoder", "p(o|s)");
  const body = html("tbody");
  const head = ["μ", "+", "σ", "·", "ε", "=", "s", ""].map((text, k) =>
    k % 2 ? html("td", { class: "sign" }, text) : html("th", { class: k < 3 ? "q" : "" }, text),
  );
  const table = html("table", {}, html("thead", {}, html("tr", {}, ...head)), body);
  const fresh = html("button", { onclick: () => outbox.send({ noise: ++noise }) }, "Draw a fresh ε");
  const scroller = html("div", { class: "rows", tabindex: 0, role: "group", "aria-label": "s = μ + σ · ε" }, table);
  const end = (title, ...parts) => html("figure", { class: "end" }, html("figcaption", {}, title), ...parts);
  const score = html("div", { class: "score" }, "This draw's", html("span", {}, "log p(o|s)"), likelihood);
  root.append(
    html(
      "div",
      { class: "schema" },
      html("div", { class: "in" }, tools, end("o", pad.element, observed)),
      encoder.element,
      html("div", { class: "latent" }, scroller, fresh),
      decoder.element,
      html("div", { class: "out" }, end("decoded", decoded), score),
    ),
  );

  return (data) => {
    pad.element.hidden = tools.hidden = !data.pixels;
    observed.hidden = Boolean(data.pixels);
    set(observed, { src: data.observed, alt: `The chosen ${data.noun}` });
    if (outbox.settled) {
      noise = data.noise;
      if (data.pixels) pad.show(data.pixels);
    }
    encoder.draw(data.encoder);
    body.replaceChildren(...data.rows.map(latentRow));
    decoder.draw(data.decoder);
    decoded.src = data.decoded;
    likelihood.textContent = data.likelihood;
  };
});
