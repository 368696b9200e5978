// @ts-check
// Draws controls.py. An input shows the scene's value, unless the visitor is ahead of the scene.

import { resolve } from "./address.js";
import { html, set, whenChanged, write } from "./dom.js";
import { Entry, holdBack, unsettled } from "./entries.js";
import { secret } from "./storage.js";
import { watchScrolling } from "./swipes.js";

const LONGEST_SIDE = 4032; // pixels; an iPhone's canvas holds 4096 × 4096
const PNG_HEADER = 33; // bytes

/** @typedef {import("./channel.js").Channel} Channel */

class Control {
  label = html("span", { class: "name" });
  key = "";

  /** @param {Channel} channel */
  constructor(channel) {
    this.channel = channel;
  }

  /** @param {string | number | boolean} value @param {boolean} merging */
  report(value, merging = false) {
    const { key } = this;
    this.channel.send({ type: "Set", key, value: String(value) }, merging ? { merges: key } : {});
  }

  /** Take the key and the label, and say whether the part's value is the latest.
   * @param {{key: string, label: string, labelled?: boolean, help?: string}} part */
  accept({ key, label, labelled = true, help }) {
    this.key = key;
    write(this.label, label);
    this.label.classList.toggle("unseen", !labelled);
    if (this.label.parentElement) set(this.label.parentElement, "title", help || null);
    return !this.channel.awaits(key);
  }
}

export class Slider extends Control {
  shown = html("span", { class: "value", "aria-hidden": true });
  /** @type {HTMLInputElement} */
  input = html("input", {
    type: "range",
    oninput: () => this.move(),
    onpointerdown: () => (this.touched = null),
    onpointerup: () => this.lift(),
  });
  element = html("label", { class: "slider" }, this.label, this.shown, this.input);
  /** @type {number[]} */ stops = [];
  digits = 0;
  position = 0; // of the thumb
  /** Where a finger would put it that may yet scroll. @type {number | null} */ touched = null;
  scrolling = watchScrolling(this.input);

  lift() {
    if (this.touched === null || this.scrolling()) return;
    this.input.valueAsNumber = this.touched;
    this.move();
  }

  move() {
    this.touched = this.scrolling() ? this.input.valueAsNumber : null;
    if (this.touched !== null) this.input.valueAsNumber = this.position;
    if (this.input.valueAsNumber === this.position) return;
    const value = this.stops[this.input.valueAsNumber] ?? this.input.valueAsNumber;
    this.tell(value);
    this.report(value, true);
  }

  /** @param {number} value */
  tell(value) {
    const digits = { minimumFractionDigits: this.digits, maximumFractionDigits: this.digits };
    const text = value.toLocaleString("en", digits);
    write(this.shown, text.replace("-", "−"));
    set(this.input, "aria-valuetext", text);
    const { min, max, valueAsNumber } = this.input;
    this.position = valueAsNumber;
    this.input.style.setProperty("--share", `${(100 * (valueAsNumber - +min)) / (+max - +min || 1)}%`);
  }

  /** @param {Py.ui.Slider} part */
  show(part) {
    if (!this.accept(part)) return;
    const { stops, value } = part;
    const [min, max, step] = stops.length ? [0, stops.length - 1, 1] : [part.low, part.high, part.step];
    for (const [name, limit] of Object.entries({ min, max, step })) set(this.input, name, limit);
    this.stops = stops;
    this.digits = String(part.step).split(".")[1]?.length ?? 0;
    this.input.valueAsNumber = stops.length ? stops.indexOf(value) : value;
    this.tell(value);
  }
}

export class NumberBox extends Control {
  /** Not of type "number", from which a browser drops a comma: 0,01 would become 1.
   * @type {HTMLInputElement} */
  input = html("input", {
    role: "spinbutton",
    autocomplete: "off",
    oninput: () => this.entry.send(),
    onkeydown: (event) => this.step(event),
  });
  element = html("label", { class: "field" }, this.label, this.input);
  entry = new Entry(this.input, this.channel);
  /** @type {Py.ui.NumberBox | undefined} */ part;

  /** @param {KeyboardEvent} event */
  step(event) {
    const sign = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!sign || !this.part) return;
    event.preventDefault();
    const { low, high, step, value } = this.part;
    const typed = Number.parseFloat(this.input.value.replace(",", "."));
    const next = (this.entry.problem || Number.isNaN(typed) ? value : typed) + sign * step;
    this.input.value = String(Math.min(high, Math.max(low, Number(next.toFixed(12)))));
    this.entry.send();
    this.entry.finish();
  }

  /** @param {Py.ui.NumberBox} part */
  show(part) {
    this.part = part;
    set(this.input, "inputmode", part.low < 0 ? null : "decimal"); // which has no minus on an iPhone
    set(this.input, "aria-valuemin", part.low);
    set(this.input, "aria-valuemax", part.high);
    set(this.input, "aria-valuenow", part.value);
    if (this.accept(part)) this.entry.show(part);
  }

  close() {
    this.entry.close();
  }
}

export class Choice extends Control {
  name = secret();
  options = html("div", { class: "segments" });
  element = html("div", { class: "field", role: "radiogroup" }, this.label, this.options);

  list = whenChanged((/** @type {string[][]} */ [options, titles]) => {
    const segment = (/** @type {string} */ value, /** @type {number} */ place) => {
      const onchange = () => this.report(value);
      const input = html("input", { type: "radio", name: this.name, value, onchange });
      return html("label", {}, input, titles[place] ?? value);
    };
    this.options.replaceChildren(...options.map(segment));
  });

  /** @param {Py.ui.Choice} part */
  show(part) {
    set(this.element, "aria-label", part.label);
    this.list([part.options, part.titles]);
    if (!this.accept(part)) return;
    for (const input of this.options.querySelectorAll("input")) {
      input.checked = input.value === part.value;
    }
  }
}

export class Select extends Control {
  /** @type {HTMLSelectElement} */
  input = html("select", { onchange: () => this.report(this.input.value) });
  element = html("label", { class: "field" }, this.label, this.input);

  list = whenChanged((/** @type {string[][]} */ [options, titles]) => {
    this.input.replaceChildren(...options.map((value, at) => new Option(titles[at] ?? value, value)));
  });

  /** @param {Py.ui.Select} part */
  show(part) {
    set(this.input, "aria-label", part.label);
    this.list([part.options, part.titles]);
    if (this.accept(part) && this.input.value !== part.value) this.input.value = part.value;
  }
}

export class Switch extends Control {
  /** @type {HTMLInputElement} */
  input = html("input", { type: "checkbox", onchange: () => this.report(this.input.checked) });
  element = html("label", { class: "switch" }, this.input, this.label);

  /** @param {Py.ui.Switch} part */
  show(part) {
    set(this.input, "role", part.tick_box ? null : "switch");
    this.input.disabled = !part.enabled;
    if (this.accept(part)) this.input.checked = part.value;
  }
}

export class TextBox extends Control {
  /** @type {HTMLInputElement} */
  input = html("input", {
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: false,
    onchange: () => this.entry?.send(),
  });
  button = html("button", { class: "button primary" });
  field = html("label", { class: "field" }, this.label, this.input);
  element = html("form", { class: "line", onsubmit: (event) => this.submit(event) }, this.field, this.button);
  value = ""; // the scene's; a scene that repeats it leaves the typing alone
  /** Of a box with no button. @type {Entry | undefined} */ entry;

  /** @param {SubmitEvent} event */
  submit(event) {
    event.preventDefault();
    if (this.entry) return;
    this.value = this.input.value;
    this.report(this.value);
    if (this.input.type === "password") this.value = this.input.value = "";
  }

  /** @param {Py.ui.TextBox} part */
  show(part) {
    // Unfocused on a slide, a secret's letters would act as the slide's keys.
    if (part.secret && this.input.type !== "password") {
      queueMicrotask(() => this.input.focus({ preventScroll: true }));
    }
    set(this.input, "type", part.secret ? "password" : "text");
    set(this.input, "placeholder", part.placeholder);
    write(this.button, part.submit);
    this.button.hidden = !part.submit;
    if (!part.submit) this.entry ??= new Entry(this.input, this.channel);
    if (!this.accept(part)) return;
    if (this.entry) this.entry.show(part);
    else if (part.value !== this.value) this.value = this.input.value = part.value;
  }

  close() {
    this.entry?.close();
  }
}

export class TextArea extends Control {
  /** @type {HTMLTextAreaElement} */
  input = html("textarea", {
    rows: 3,
    autocapitalize: "off",
    spellcheck: false,
    oninput: () => this.report(this.input.value, true),
  });
  element = html("label", { class: "field" }, this.label, this.input);

  /** @param {Py.ui.TextArea} part */
  show(part) {
    set(this.input, "placeholder", part.placeholder);
    if (this.accept(part) && part.value !== this.input.value) this.input.value = part.value;
  }
}

export class Button extends Control {
  element = html("button", { type: "button", onclick: () => this.press() });
  /** @type {Py.ui.Button | undefined} */ part;

  press() {
    if (!this.part || !(this.part.enabled || this.channel.waiting.length)) return;
    const { channel, part } = this;
    channel.send(
      part.event,
      part.checks_entries && unsettled(channel) ? { unless: () => holdBack(channel) } : {},
    );
    const view = this.element.closest(".lab-view");
    if (!part.to_top || !(view instanceof HTMLElement)) return;
    view.focus({ preventScroll: true });
    view.scrollIntoView();
  }

  /** @param {Py.ui.Button} part */
  show(part) {
    this.part = part;
    write(this.element, part.label);
    const styles = [part.primary && "primary", part.discards && "discards"];
    set(this.element, "class", ["button", ...styles.filter(Boolean)].join(" "));
    set(this.element, "aria-disabled", !part.enabled); // a disabled button would drop the focus
    set(this.element, "tabindex", part.enabled ? null : -1);
    set(this.element, "title", part.help || null);
    if (part.hands_on && !part.enabled) queueMicrotask(() => this.handOn());
  }

  handOn() {
    const heir = this.element.parentElement?.querySelector("[aria-disabled=false]:not(.discards)");
    if (heir instanceof HTMLElement && this.element === document.activeElement)
      heir.focus({ preventScroll: true });
  }
}

/** @param {File} file */
export function save(file) {
  const href = URL.createObjectURL(file);
  html("a", { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {File} painting */
async function paint(painting) {
  /** @type {{svg: string, chunk: string}} */ const { svg, chunk } = JSON.parse(await painting.text());
  const picture = new Image();
  picture.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await picture.decode();
  const scale = Math.min(2, LONGEST_SIDE / Math.max(picture.width, picture.height));
  const [width, height] = [picture.width, picture.height].map((side) => Math.ceil(scale * side));
  const canvas = html("canvas", { width, height });
  canvas.getContext("2d")?.drawImage(picture, 0, 0, width, height);
  /** @type {Blob | null} */ const png = await new Promise((done) => canvas.toBlob(done));
  if (!png) throw new Error("The canvas gave no PNG");
  const bytes = Uint8Array.from(atob(chunk), (letter) => letter.charCodeAt(0));
  return new File([png.slice(0, PNG_HEADER), bytes, png.slice(PNG_HEADER)], painting.name, png);
}

export class Download extends Control {
  element = html("button", { type: "button", class: "button", onclick: () => this.fetch() });
  painted = false;

  async fetch() {
    if (this.element.ariaDisabled === "true") return;
    this.element.ariaBusy = "true";
    if (unsettled(this.channel)) await this.channel.running;
    const file = holdBack(this.channel) ? null : await this.channel.file(this.key);
    try {
      if (file) save(this.painted ? await paint(file) : file);
    } catch {
      this.channel.listener.tell(["This browser could not paint the PNG. Take the SVG instead."]);
    }
    this.element.ariaBusy = "false";
  }

  /** @param {Py.ui.Download} part */
  show({ key, label, enabled, painted }) {
    this.key = key;
    this.painted = painted;
    write(this.element, label);
    set(this.element, "aria-disabled", !enabled);
  }
}

export class FilePicker extends Control {
  input = html("input", { type: "file", onchange: () => this.send() });
  hint = html("small");
  element = html("label", { class: "file" }, this.input, this.label, this.hint);
  most = 0;

  /** The file is read first: one that changed on disk could never be sent again. */
  async send() {
    const [file] = this.input.files ?? [];
    if (!file) return;
    const { name, size } = file;
    try {
      const upload = new Blob(size <= this.most ? [await file.arrayBuffer()] : []);
      this.channel.send({ type: "Upload", key: this.key, name, size }, { upload });
    } catch {
      this.channel.listener.tell([`${name} could not be read.`]);
    }
    this.input.value = ""; // so that the same file can be opened again
  }

  /** @param {Py.ui.FilePicker} part */
  show(part) {
    this.accept(part);
    this.most = part.most;
    write(this.hint, part.hint);
  }
}

export class Copy extends Control {
  /** @type {HTMLInputElement} */
  input = html("input", { readonly: "", onfocus: () => this.input.select() });
  button = html("button", { type: "button", class: "button", onclick: () => this.copy() }, this.action);
  element = html("div", { class: "copy" }, this.input, this.button);

  get action() {
    return "Copy link";
  }

  /** `navigator.clipboard` is missing on plain HTTP, which is how a lecture room is served. */
  async copy() {
    if (this.channel.waiting.length) await this.channel.running;
    this.input.focus();
    this.input.select();
    if (!document.execCommand("copy")) return; // it stays selected, to be copied by hand
    this.button.focus();
    write(this.button, "Copied");
    setTimeout(() => write(this.button, this.action), 2000);
  }

  /** @param {Py.ui.Copy} part */
  show({ address, label }) {
    set(this.input, "aria-label", label);
    this.input.value = resolve(address).href;
  }
}

export class OwnLink extends Copy {
  show() {
    const { name, link } = this.channel;
    set(this.input, "aria-label", "Link");
    this.input.value = resolve(`./${name}${link ? `?${link}` : ""}`).href;
  }
}

export class FigureLine extends Copy {
  get action() {
    return "Copy figure";
  }

  /** @param {Py.ui.Copy | Py.ui.FigureLine} part */
  show(part) {
    const { name } = this.channel;
    const link = ("query" in part && part.query) || this.channel.link;
    set(this.input, "aria-label", "Line for your notes");
    this.input.value = `![Caption](/${name}${link ? `?${link}` : ""})`;
  }
}
