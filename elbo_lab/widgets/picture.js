// Draws a picture from picture.py. While the controls are ahead of Python, or a film is playing,
// it draws previews instead. Only then does it start the rerun, which would hold up the drawing.

import { preview } from "../components/previews.js";
import { Controls } from "./controls.js";
import { remove, showParts } from "./parts.js";

const FRAME = 1000 / 12; // milliseconds
const MOST_SKIPPED = 5; // a busy server drops frames, but never the whole film

class Picture {
  controls = new Controls(() => this.update(), (button) => this.click(button));

  constructor(element) {
    this.element = element;
  }

  receive(data, rerun) {
    this.data = data;
    if (this.controls.learn(data.controls, rerun)) this.shown = null; // the theme may be new
    this.update();
  }

  click(button) {
    const key = this.data.buttons.find((key) => button.closest(`.st-key-${key}`));
    if (!key) return;
    this.pressed = { key, from: this.controls.values };
    this.update();
  }

  /** Catch up with the controls. One preview is asked for at a time, however fast they move. */
  async update() {
    this.behind = true;
    if (this.busy) return;
    this.busy = true;
    this.element.ariaBusy = true;
    try {
      while (this.behind && this.element.isConnected) {
        this.behind = false;
        await (this.pressed ? this.press() : this.step());
      }
    } finally {
      this.busy = false;
      this.element.ariaBusy = Boolean(this.timer);
      requestAnimationFrame(() => setTimeout(() => this.controls.report()));
    }
  }

  async step() {
    const { last, others, previews } = this.data;
    const { values, moved } = this.controls;
    const story = JSON.stringify([values, others]);
    if (story !== this.story) this.rewind(story);
    else if (this.timer || this.shown === this.frame) return;

    const began = performance.now();
    const early = this.frame < last.frames - 1;
    let picture = (moved || early) && (await preview(previews, [...values, ["frame", this.frame]]));
    if (!picture && moved) return;
    if (!picture) [picture, this.frame] = [last, last.frames];
    await showParts(this.element, picture.parts);
    this.shown = this.frame;
    if (this.frame < picture.frames - 1) this.playOn(performance.now() - began);
  }

  /** A button starts its own rerun. Show what will come of it, unless that has come already. */
  async press() {
    const { key, from } = this.pressed;
    this.pressed = null;
    const picture = await preview(this.data.previews, [...from, ["press", key], ["frame", 0]]);
    if (picture && from === this.controls.values) await showParts(this.element, picture.parts);
  }

  rewind(story) {
    clearTimeout(this.timer);
    Object.assign(this, { story, frame: 0, shown: null, timer: null });
  }

  playOn(elapsed) {
    this.timer = setTimeout(() => {
      this.frame += Math.min(Math.ceil(elapsed / FRAME) || 1, MOST_SKIPPED);
      this.timer = null;
      this.update();
    }, FRAME - elapsed);
  }

  close() {
    this.controls.close();
    remove(this.element);
  }
}

export default function render({ data: [data], parentElement, setTriggerValue }) {
  let element = parentElement.querySelector(".lab-picture");
  if (!element) {
    element = parentElement.appendChild(document.createElement("div"));
    element.className = "lab-picture lab-stack";
    element.picture = new Picture(element);
  }
  element.picture.receive(data, () => setTriggerValue("moved", true));
  return () => element.picture.close();
}
