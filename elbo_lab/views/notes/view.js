// @ts-check
// Draws view.py: the notes as one text, or a slide at a time.

import * as address from "../../ui/address.js";
import { html, set, write } from "../../ui/dom.js";
import { Children } from "../../ui/drawer.js";
import { nestedIn } from "../../ui/nested.js";
import { SITE } from "../../ui/server.js";
import { fit, step, stepSlider, wind } from "./slide.js";

const TURNS = { PageDown: 1, PageUp: -1 };
const OTHER_TURNS = { ArrowRight: 1, ArrowDown: 1, " ": 1, ArrowLeft: -1, ArrowUp: -1 };
const TYPED_IN = "textarea, select, input:not([type=range], [type=radio], [type=checkbox])";

/** @param {string} label @param {() => unknown} onclick @param {string} [sign] */
function button(label, onclick, sign) {
  return html(
    "button",
    { class: "button", "aria-label": sign && label, title: sign && label, onclick },
    sign ?? label,
  );
}

export class Deck extends Children {
  title = html("p", { class: "deck-title" });
  place = html("span", { role: "status" });
  present = button("Present", () => this.turnTo(this.slides.find(isInSight) ?? this.slides[0]));
  sizer = new ResizeObserver(() => requestAnimationFrame(() => this.slide && fit(this.slide)));
  ended = new AbortController();
  /** @type {HTMLElement | undefined} */ slide; // while presenting
  /** @type {Py.notes.Deck | undefined} */ part;
  path = ""; // of its page, whose address names the slide
  tabbed = false; // whether the focus came by the keyboard, so that the arrows are the control's

  /** @param {import("../../ui/channel.js").Channel} channel */
  constructor(channel) {
    super(html("article", { class: "deck-slides" }), channel);
    const toRead = html("div", { class: "deck-tools line" }, this.present);
    toRead.append(button("Print", () => this.print()));
    const toPresent = html(
      "div",
      { class: "deck-bar" },
      button("Back", () => this.turn(-1), "←"),
      this.place,
      button("Forward", () => this.turn(1), "→"),
      document.fullscreenEnabled && button("Full screen", fullScreen, "⤢"),
      button("Leave", () => this.turnTo(undefined), "✕"),
    );
    this.element = html("div", { class: "deck", tabindex: -1 }, toRead, this.title, this.parent, toPresent);
    this.element.addEventListener("click", (event) => this.follow(event));
    const options = { capture: true, signal: this.ended.signal };
    addEventListener("keydown", (event) => this.element.isConnected && this.key(event), options);
    addEventListener("popstate", () => location.pathname === this.path && this.arrive(), options);
    addEventListener("pointerdown", () => Object.assign(this, { tabbed: false }), options);
  }

  get slides() {
    return [...this.parent.children].flatMap((each) =>
      each instanceof HTMLElement && each.matches(".slide") ? [each] : [],
    );
  }

  /** @param {string} name */
  named(name) {
    return this.slides.find((slide) => slide.dataset.key === name);
  }

  /** @param {Py.notes.Deck} part */
  async show(part) {
    if (part === this.part) return;
    this.part = part;
    write(this.title, part.title);
    await this.draw(part.parts);
    // What may be too wide for a phone is scrolled sideways, by keys too.
    for (const wide of this.parent.querySelectorAll(".notes-text :is(table, .math.block:has(mtable))")) {
      set(wide, "tabindex", 0);
    }
    if (!this.element.isConnected) return;
    this.path = location.pathname;
    this.arrive();
  }

  /** Show the slide or the heading that the address names. */
  arrive() {
    const name = new URLSearchParams(location.search).get("slide");
    this.display(name ? (this.named(name) ?? this.slides[0]) : undefined);
    this.jump(location.hash);
  }

  /** @param {HTMLElement | undefined} slide */
  display(slide, way = 1) {
    const before = this.slide;
    if (slide === before) return;
    this.slide = slide;
    before?.removeAttribute("data-current");
    set(this.element, "data-presenting", slide ? (slide.dataset.key ?? "") : null);
    this.sizer.disconnect();
    if (!slide) {
      if (document.fullscreenElement) document.exitFullscreen();
      this.present.focus({ preventScroll: true });
      return before?.scrollIntoView();
    }
    const { slides } = this;
    const at = slides.indexOf(slide);
    slide.dataset.current = "";
    write(this.place, `${at + 1} / ${slides.length}`);
    for (const each of [slide, ...slide.querySelectorAll(".framed-figure")]) this.sizer.observe(each);
    wind(slide, way);
    this.element.focus({ preventScroll: true });
    this.tabbed = false;
  }

  /** @param {HTMLElement | undefined} slide */
  turnTo(slide, way = 1) {
    this.display(slide, way);
    address.write(this.path, slide ? `slide=${encodeURIComponent(slide.dataset.key ?? "")}` : "", false);
  }

  /** A step within the slide or, if it has no more, the slide beside it. @param {number} way */
  turn(way) {
    if (!this.slide || step(this.slide, way)) return;
    const { slides } = this;
    const beside = slides[slides.indexOf(this.slide) + way];
    if (beside) this.turnTo(beside, way);
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const { key, target } = event;
    if (key === "p" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      this.print();
    }
    if (key === "Tab") this.tabbed = true;
    if (!this.slide || event.ctrlKey || event.metaKey || event.altKey || !(target instanceof Element)) return;
    const taken = target.matches(TYPED_IN) || (this.tabbed && target !== this.element);
    const ends = { Home: this.slides[0], End: this.slides.at(-1) };
    const way = Reflect.get(taken ? TURNS : { ...TURNS, ...OTHER_TURNS }, key);
    if (way) this.turn(way);
    else if (!taken && (key === "Home" || key === "End")) this.turnTo(ends[key]);
    else if (key === "Escape" && !target.closest(".nested")) this.turnTo(undefined);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  /** Follow a link in the text without loading the app again. @param {MouseEvent} event */
  follow(event) {
    const link = event.target instanceof Element && event.target.closest(".notes-text a[href]");
    if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (!link.href.startsWith(SITE.href)) return;
    event.preventDefault();
    if (link.pathname === location.pathname && !link.search) this.jump(link.hash);
    else address.go(link.href);
  }

  /** Go to a heading or a footnote. @param {string} hash */
  jump(hash) {
    const name = new URLSearchParams(`name=${hash.slice(1)}`).get("name") ?? "";
    const there = this.named(name) ?? (name && this.parent.querySelector(`#${CSS.escape(name)}`));
    if (there && this.slide) this.turnTo(this.slides.find((slide) => slide.contains(there)));
    else if (there) there.scrollIntoView();
  }

  /** Figures that are still asleep are woken for it. */
  async print() {
    if (this.slide) this.turnTo(undefined);
    const figures = nestedIn(this.parent);
    this.element.ariaBusy = "true";
    for (const figure of figures) figure.wake(true);
    await Promise.all(figures.map((figure) => figure.stage?.drawn));
    for (const slide of this.slides) while (stepSlider(slide, 1)); // a derivation is printed whole
    const deadline = performance.now() + 15_000;
    while (this.parent.querySelector("[data-busy]") && performance.now() < deadline) {
      await new Promise((resume) => setTimeout(resume, 100));
    }
    this.element.ariaBusy = "false";
    print();
  }

  close() {
    this.ended.abort();
    this.sizer.disconnect();
    super.close();
  }
}

/** @param {Element} slide */
function isInSight(slide) {
  return slide.getBoundingClientRect().bottom > 0.1 * innerHeight;
}

function fullScreen() {
  return document.fullscreenElement
    ? document.exitFullscreen()
    : document.documentElement.requestFullscreen();
}
