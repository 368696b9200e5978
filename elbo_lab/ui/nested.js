// @ts-check
// Draws nested.py.

import { go, resolve } from "./address.js";
import { html, set, whenChanged, write } from "./dom.js";
import { Stage } from "./stage.js";
import { keepHeight, keptHeight } from "./storage.js";

// The page may scroll within an element, which a root margin does not reach. Both would add up.
const NEAR = {
  ["scrollMargin" in IntersectionObserver.prototype ? "scrollMargin" : "rootMargin"]: "75% 0px",
};

/** @type {WeakMap<Element, Nested>} */ const drawers = new WeakMap();

/** What has been scrolled, around an element. @param {Element | null} element @returns {Element | null} */
function scroller(element) {
  return !element || element.scrollTop ? element : scroller(element.parentElement);
}

/** The nested views in an element. @param {Element} element */
export function nestedIn(element) {
  return [...element.querySelectorAll(".nested")].flatMap((each) => drawers.get(each) ?? []);
}

export class Nested {
  room = html("div", { class: "nested-room" });
  caption = html("span", { class: "nested-caption" });
  reveal = html("button", { class: "button primary", onclick: () => this.hold(!this.holding) });
  reset = html("button", { class: "nested-tool", onclick: () => this.open() }, "Reset figure");
  page = html("a", { class: "nested-tool", onclick: (event) => this.leave(event) }, "Open the full page");
  element = html("figure", { class: "nested" }, this.room);
  lookout = new IntersectionObserver((seen) => this.wake(Boolean(seen.at(-1)?.isIntersecting)), NEAR);
  /** @type {Stage | undefined} */ stage;
  /** @type {Py.ui.Nested | undefined} */ part;
  holding = false;

  constructor() {
    drawers.set(this.element, this);
    this.lookout.observe(this.element);
    for (const tool of [this.reset, this.page]) tool.title = tool.textContent ?? ""; // a slide shows only a sign
    for (const type of ["pointerenter", "focus"]) this.page.addEventListener(type, () => this.point());
  }

  /** A view that is out of sight is not polled. @param {boolean} awake */
  wake(awake) {
    if (awake && !this.stage) this.open();
    this.stage?.channel.wake(awake);
    if (awake && this.stage?.channel.poll) this.stage.channel.refresh();
    this.stage?.onStatus();
    if (!awake) this.settle();
  }

  /** Give up the room that was kept. The first text in sight, above the view or below it, stays still. */
  settle() {
    const { element, room, part } = this;
    if (!part || !this.stage?.parts.length) return;
    const before = element.getBoundingClientRect();
    room.style.minHeight = "0";
    if (part.figure && room.offsetHeight) keepHeight(part.figure.name, room.offsetHeight);
    const moved = Math.round(element.getBoundingClientRect().bottom - before.bottom);
    if (before.top <= -1) scroller(element)?.scrollBy(0, moved);
  }

  /** Open the view afresh, in the room that it had. */
  open() {
    if (!this.part) return;
    const { room, part } = this;
    room.style.minHeight = `${room.offsetHeight}px`;
    this.stage?.close();
    const stage = new Stage(part.view, part.route, part.figure);
    this.stage = stage;
    room.replaceChildren(stage.element);
    this.hold(Boolean(part.figure?.reveal.length));
    stage.arrive(part.query);
    stage.drawn.then(() => this.settle());
  }

  /** A view's own styles can read what is hidden and held, for what its script draws.
   * @param {boolean} holding */
  hold(holding) {
    this.holding = holding;
    write(this.reveal, holding ? "Show the answer" : "Hide the answer");
    const { stage, part } = this;
    if (!stage || !part?.figure) return;
    set(stage.element, "data-hide", part.figure.hide.join(" "));
    set(stage.element, "data-hold", holding ? part.figure.reveal.join(" ") : null);
  }

  point() {
    const query = this.stage?.parts.length ? this.stage.channel.link : this.part?.query;
    this.page.href = resolve(`${this.part?.view}${query ? `?${query}` : ""}`).href;
  }

  /** @param {MouseEvent} event */
  leave(event) {
    this.point();
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(this.page.href);
  }

  show = whenChanged((/** @type {Py.ui.Nested} */ part) => {
    this.part = part;
    this.room.style.setProperty("--kept", `${part.height}px`);
    if (this.stage) this.open();
    else if (part.figure) this.room.style.minHeight = keptHeight(part.figure.name);
    if (!part.figure) return;
    const asks = part.figure.reveal.length > 0;
    this.caption.innerHTML = part.caption;
    this.hold(asks);
    this.point();
    const tools = html("span", { class: "nested-tools" }, this.reset, part.has_page && this.page);
    this.element.querySelector(":scope > figcaption")?.remove();
    this.element.append(html("figcaption", {}, asks && this.reveal, this.caption, tools));
    this.element.classList.add("framed-figure");
  });

  close() {
    this.lookout.disconnect();
    this.stage?.close();
  }
}
