// Gestures go to Python one at a time, so a fast drag neither floods the server nor gets lost.

import { html } from "./dom.js";

const RESEND_MS = 3000;

class Outbox {
  waiting = [];
  serial = Date.now();

  /** True once Python has answered every gesture, so that its data is up to date. */
  get settled() {
    return !this.sent && !this.waiting.length;
  }

  /** Queue new values. They replace any that still wait with the same first field. */
  send(values) {
    const field = (gesture) => Object.keys(gesture)[0];
    this.waiting = [...this.waiting.filter((other) => field(other) !== field(values)), values];
    if (!this.sent) this.post(this.waiting.shift());
  }

  post(values) {
    clearTimeout(this.timer);
    this.sent = values;
    if (!values) return;
    const gesture = { serial: ++this.serial, values };
    const report = () => {
      this.report("gesture", gesture);
      this.timer = setTimeout(report, RESEND_MS);
    };
    report();
  }

  hear(answered) {
    if (this.sent && answered === this.serial) this.post(this.waiting.shift());
  }
}

/** Make a renderer from `build(root, outbox)`, which runs once and returns `update(data)`. */
export function renderer(build) {
  const mounted = new WeakMap();
  return ({ data, parentElement, setStateValue }) => {
    if (!mounted.has(parentElement)) {
      const [root, outbox] = [html("div", { class: "root" }), new Outbox()];
      parentElement.append(root);
      mounted.set(parentElement, { root, outbox, update: build(root, outbox) });
    }
    const { root, outbox, update } = mounted.get(parentElement);
    outbox.report = setStateValue;
    outbox.hear(data.answered);
    update(data);
    return () => clearTimeout(outbox.timer);
  };
}
