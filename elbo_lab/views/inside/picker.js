// @ts-check
// Draws picker.py.

import { html, set, whenChanged, write } from "../../ui/dom.js";

export class Picker {
  label = html("span");
  box = html("input", { type: "number", min: 0, placeholder: "drawn", onchange: () => this.type() });
  random = html("button", { class: "button", onclick: () => this.chooseAny() }, "Random");
  row = html("div", { class: "options", role: "toolbar", onkeydown: (event) => this.step(event) });
  line = html("div", { class: "picker" }, html("label", {}, this.label, this.box), this.random, this.row);
  element = html("div", { class: "drawing" }, this.line);
  /** @type {Py.inside.Picker | undefined} */ part;

  /** @param {import("../../ui/channel.js").Channel} channel */
  constructor(channel) {
    this.channel = channel;
  }

  /** @param {number} index */
  choose(index) {
    const key = this.part?.key ?? "";
    this.mark(index);
    this.channel.send({ type: "Set", key, value: String(index) }, { merges: key });
  }

  chooseAny() {
    this.choose(Math.floor(Math.random() * (this.part?.count ?? 0)));
  }

  type() {
    if (this.box.value !== "" && this.box.reportValidity()) this.choose(this.box.valueAsNumber);
  }

  /** One stop for the Tab key; the arrow keys move along the row.
   * @param {KeyboardEvent & {target: Element}} event */
  step(event) {
    const next = { ArrowRight: event.target.nextSibling, ArrowLeft: event.target.previousSibling }[event.key];
    if (!(next instanceof HTMLElement)) return;
    event.preventDefault();
    next.focus();
    next.click();
  }

  drawOptions = whenChanged((/** @type {Py.inside.Thumbnail[]} */ options) => {
    const buttons = options.map(({ index, picture, kind }) => {
      const alt = `Test ${this.part?.noun} ${index} ${kind}`;
      const tile = html("img", { class: "tile", src: picture, alt });
      return html("button", { onclick: () => this.choose(index), title: kind }, tile);
    });
    this.row.replaceChildren(...buttons);
  });

  showNumber = whenChanged((/** @type {number | null} */ chosen) => {
    this.box.value = String(chosen ?? "");
  });

  /** @param {number | null} chosen */
  mark(chosen) {
    const place = this.part?.options.findIndex(({ index }) => index === chosen) ?? -1;
    for (const [k, button] of [...this.row.children].entries()) {
      set(button, "aria-pressed", k === place);
      set(button, "tabindex", k === Math.max(place, 0) ? 0 : -1);
    }
    this.showNumber(chosen);
  }

  /** @param {Py.inside.Picker} part */
  show(part) {
    this.part = part;
    write(this.label, part.label);
    this.box.hidden = this.random.hidden = !part.count;
    set(this.box, "max", part.count - 1);
    set(this.row, "aria-label", `${part.label}: examples`);
    this.drawOptions(part.options);
    if (!this.channel.awaits(part.key)) this.mark(part.chosen);
  }
}
