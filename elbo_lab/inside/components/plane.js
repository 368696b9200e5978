import { html, set, svg } from "./dom.js";
import { drawMap, Frame } from "./map.js";
import { renderer } from "./outbox.js";
import { ARROWS } from "./pad.js";

const SIDE = 390;
const PRESSES = 70; // of an arrow key, to cross the picture

export default renderer((root, outbox) => {
  const [map, grid] = [new Frame(SIDE), new Frame(SIDE)];
  const decoded = html("img", { class: "tile", alt: "The mean of p(o|s) at the chosen s" });
  const where = html("output");
  const result = html("figure", { class: "result" }, html("figcaption", {}, "Decoded"), decoded, where);
  root.append(html("div", { class: "plane" }, map.element, result, grid.element));
  map.caption.textContent = "Drag s, or use the arrow keys";
  let backdrop, s, held, resting;

  const markers = [map, grid].map((frame) => {
    const rings = ["halo", "ring"].map((kind) => svg("circle", { class: kind, r: 13 }));
    const marker = svg("g", { class: "marker" }, ...rings);
    frame.front.append(marker);
    return marker;
  });

  function drawMarkers() {
    for (const marker of markers) set(marker, { transform: `translate(${map.x(s[0])} ${map.y(s[1])})` });
  }

  /** `over` tells Python that the drag goes on, and which backdrop it need not send again. */
  function move(point) {
    s = point.map((at) => Number(at.toFixed(2)));
    drawMarkers();
    outbox.send({ s, over: backdrop.id });
    clearTimeout(resting);
    resting = setTimeout(() => root.isConnected && outbox.send({ s }), 300);
  }

  for (const frame of [map, grid]) {
    const usable = () => frame === map || backdrop.aligned;
    set(frame.stage, {
      onpointerdown(event) {
        if (!usable()) return;
        frame.stage.setPointerCapture(event.pointerId);
        held = true;
        move(frame.pointAt(event));
      },
      onpointermove: (event) => held && move(frame.pointAt(event)),
      onlostpointercapture: () => (held = false),
    });
  }
  set(map.picture, {
    tabindex: 0,
    role: "application",
    "aria-label": "The latent space. The arrow keys move s, and further with Shift.",
    onkeydown(event) {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      const { reach } = backdrop.map;
      const [across, down] = ARROWS[event.key].map((sign) => (sign * (event.shiftKey ? 10 : 2) * reach) / PRESSES);
      move(s.map((at, k) => Math.min(reach, Math.max(-reach, at + (k ? -down : across)))));
    },
  });

  function drawBackdrop() {
    drawMap(map, backdrop.map);
    grid.lookAtAll(backdrop.map);
    grid.back.replaceChildren(svg("image", { href: backdrop.grid, width: SIDE, height: SIDE }));
    grid.element.classList.toggle("unaligned", !backdrop.aligned);
    grid.caption.textContent = backdrop.aligned ? "The same space, decoded on a grid" : "Where a grid over s lands among the data";
    grid.describe(grid.caption.textContent);
  }

  return (data) => {
    if (data.backdrop && data.backdrop.id !== backdrop?.id) {
      backdrop = data.backdrop;
      drawBackdrop();
    }
    // Mounted afresh in mid-drag: ending the drag brings the backdrop.
    if (!backdrop) return outbox.settled && outbox.send({ s: data.s });
    if (outbox.settled && !held) s = data.s;
    drawMarkers();
    decoded.src = data.picture;
    where.textContent = data.caption;
  };
});
