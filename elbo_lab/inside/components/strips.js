import { html, svg, whenChanged } from "./dom.js";
import { drawMap, Frame } from "./map.js";
import { renderer } from "./outbox.js";

function drawPath(frame, path) {
  const stops = path.map(([across, up]) => [frame.x(across), frame.y(up)]);
  const name = ([x, y], text) => svg("text", { class: "label end", x, y: y - 10 }, text);
  frame.front.replaceChildren(
    svg("path", { class: "path", d: `M${stops[0]}L${stops.at(-1)}` }),
    ...stops.map(([cx, cy]) => svg("circle", { class: "spot", cx, cy, r: 4.5 })),
    name(stops[0], "from"),
    name(stops.at(-1), "to"),
  );
}

export default renderer((root) => {
  const frame = new Frame(320);
  const list = html("div", { class: "list" });
  frame.caption.textContent = "A straight path through the latent space";
  frame.describe("The test data in the latent space, with the path between the two.");
  root.append(html("div", { class: "strips" }, list, frame.element));
  const drawBackdrop = whenChanged((map) => drawMap(frame, map));

  return ({ map, path, rows, ticks }) => {
    const strip = ({ title, pictures }) =>
      html(
        "figure",
        {},
        html("figcaption", {}, title),
        html("div", { class: "strip" }, ...pictures.map((src, k) => html("img", { class: "tile", src, alt: `At ${ticks[k]}` }))),
      );
    const scale = html("div", { class: "strip ticks" }, ...ticks.map((tick) => html("span", {}, tick)));
    list.replaceChildren(...rows.map(strip), scale);
    list.classList.toggle("many", rows.length > 3);
    frame.element.hidden = !map;
    if (map) {
      drawBackdrop(map);
      drawPath(frame, path);
    }
  };
});
