import { html, set, whenChanged } from "./dom.js";
import { renderer } from "./outbox.js";

export default renderer((root, outbox) => {
  let now;
  const choose = (index) => {
    mark(index);
    outbox.send({ [now.field]: index });
  };
  const name = html("span");
  const box = html("input", { type: "number", min: 0, placeholder: "drawn" });
  box.onchange = () => box.value !== "" && box.reportValidity() && choose(box.valueAsNumber);
  const random = html("button", { onclick: () => choose(Math.floor(Math.random() * now.count)) }, "Random");
  const row = html("div", { class: "options", role: "toolbar" });
  root.append(html("div", { class: "picker" }, html("label", {}, name, box), random, row));

  // One stop for the Tab key; the arrow keys move along the row.
  row.onkeydown = (event) => {
    const { nextSibling, previousSibling } = event.target;
    const next = { ArrowRight: nextSibling, ArrowLeft: previousSibling }[event.key];
    if (!next) return;
    event.preventDefault();
    next.focus();
    next.click();
  };

  const option = ({ index, picture, kind }) =>
    html(
      "button",
      { onclick: () => choose(index), "data-index": index, title: kind },
      html("img", { class: "tile", src: picture, alt: `Test ${now.noun} ${index} ${kind}` }),
    );
  const drawOptions = whenChanged((options) => row.replaceChildren(...options.map(option)));
  const showNumber = whenChanged((chosen) => (box.value = chosen ?? ""));

  function mark(chosen) {
    const place = now.options.findIndex(({ index }) => index === chosen);
    [...row.children].forEach((button, k) =>
      set(button, { "aria-pressed": k === place, tabindex: k === Math.max(place, 0) ? 0 : -1 }),
    );
    showNumber(chosen);
  }

  return (data) => {
    now = data;
    name.textContent = data.label;
    box.max = data.count - 1;
    set(row, { "aria-label": `${data.label}: examples` });
    drawOptions(data.options);
    if (outbox.settled) mark(data.chosen);
  };
});
