// @ts-check
// Puts a view on the page: its scene, its notices, and word of a server that does not answer.

import * as address from "./address.js";
import { Channel } from "./channel.js";
import { html, set, write } from "./dom.js";
import { Children, prepare } from "./drawer.js";
import { TROUBLE } from "./server.js";
import { keepInTab, recall } from "./storage.js";

const CONTROLS = "button:not([aria-disabled=true]), input:not([type=file], :disabled), select";

/** A view has its folder's style. @type {Record<string, string>} */
const FOLDERS = { watch: "train", vote: "practice" };

const [ARRIVAL = {}] = performance.getEntriesByType("navigation");
/** The path of the page that a reload has brought, if one has. */
const RELOADED = Reflect.get(ARRIVAL, "type") === "reload" ? location.pathname : null;

const sheet = html("link", { rel: "stylesheet", href: new URL("../all.css", import.meta.url).href });
const styled = new Promise((done) => {
  sheet.onload = sheet.onerror = done;
  document.head.append(sheet);
});

/** Put back what ui/changes.py left out.
 * @param {any[]} parts @param {any[]} before @returns {Py.ui.Part[]} */
function whole(parts, before) {
  return parts.map((part, at) => {
    if (part.part === "ui/changes:Same") return before[at];
    return part.parts ? { ...part, parts: whole(part.parts, before[at]?.parts ?? []) } : part;
  });
}

export class Stage {
  body = html("div", { class: "stack" });
  notices = html("div", { role: "alert" });
  trouble = html("p", { role: "status" });
  toasts = html("div", { class: "toasts" }, this.notices, this.trouble);
  element = html("div", { class: "lab-view", tabindex: -1 }, this.body, this.toasts);
  /** @type {Py.ui.Part[]} */ parts = [];
  /** @type {Py.ui.Part[]} */ latest = []; // which may not be drawn yet
  path = ""; // of the page whose address is this view's, if any
  written = ""; // what that address was last seen to hold
  closed = false;
  onDrawn = () => {};
  /** Its first scene, or word of why there is none. @type {Promise<void>} */
  drawn = new Promise((done) => {
    this.onDrawn = done;
  });

  /** @param {string} name @param {string} route A query for a proxy to route by.
   * @param {Py.ui.Trim | null} figure */
  constructor(name, route = "", figure = null) {
    this.element.dataset.view = FOLDERS[name] ?? name.split(".")[0];
    this.channel = new Channel(name, route, this, figure);
    this.children = new Children(this.body, this.channel);
    // The stylesheet gives the text's colour a transition, so this is a change of theme.
    this.element.addEventListener("transitionend", ({ target }) => {
      if (target === this.element) this.children.draw(this.parts);
    });
  }

  /** @param {string} query */
  arrive(query) {
    this.written = query;
    this.channel.wake(true);
    this.channel.send({ type: "Arrive", query });
  }

  /** Follow the page's address, unless the visitor is only returning to the view as they left it.
   * @param {boolean} resumed Whether it has just gone on from before a reload. */
  enter(resumed = false) {
    const { channel } = this;
    const [way, query] = [address.enter(), address.read()];
    const same = query === this.written || (resumed && RELOADED === this.path);
    const returning = way === "menu" || ((resumed || way === "history") && same);
    if (!returning || !(channel.acknowledged || channel.queue.length)) return this.arrive(query);
    if (way === "menu") address.write(this.path, this.written, false);
    channel.refresh();
  }

  /** Before a reload, store what the address does not say yet: it can be a few edits behind.
   * A reload also takes the address as it was when it began, and an answer can come after that. */
  suspend() {
    const { channel, written } = this;
    const behind =
      channel.waiting.some(({ type }) => type !== "Arrive") ||
      (channel.acknowledged && new URLSearchParams(channel.link).toString() !== written);
    const worthKeeping = channel.repeatable && (behind || (channel.acknowledged && this.element.isConnected));
    const left = worthKeeping ? JSON.stringify([written, channel.unanswered, !behind]) : "";
    if (left || recall(`${channel.name}.unanswered`)[0]) keepInTab(`${channel.name}.unanswered`, left);
  }

  /** Send what `suspend` stored, and say whether there was any. */
  resume() {
    const { channel } = this;
    const [left] = recall(`${channel.name}.unanswered`);
    if (!left) return false;
    keepInTab(`${channel.name}.unanswered`, "");
    const [written, events, upToDate] = JSON.parse(left);
    if (upToDate && (RELOADED !== this.path || written === address.read())) return false;
    this.written = written;
    channel.repeatable = true;
    for (const event of events) channel.send(event);
    return true;
  }

  /** @param {Py.ui.Reply} reply @param {Py.Event[]} events */
  async show({ parts: changes, link, step, notices }, events) {
    const parts = whole(changes, this.latest);
    this.latest = parts;
    const gestures = events.filter(({ type }) => type !== "Tick");
    const arriving = this.channel.waiting.some(({ type }) => type === "Arrive");
    if (this.element.isConnected && location.pathname === this.path && !arriving) {
      address.write(this.path, link, step && gestures.some(({ type }) => type !== "Arrive"));
      this.written = address.read();
    }
    if (gestures.length || notices.length) this.tell(notices);
    try {
      await Promise.all([prepare(parts), styled]);
      if (this.closed) return;
      const handOnFocus = this.noteFocus();
      this.parts = parts;
      const drawing = this.children.draw(parts);
      this.element.classList.toggle("filled", parts.length > 0);
      handOnFocus();
      await drawing;
    } catch (error) {
      this.tell(["A part of this page could not be drawn. Try reloading."]);
      reportError(error);
    }
  }

  close() {
    this.closed = true;
    this.channel.wake(false);
    this.children.close();
  }

  /** A browser drops the focus with its control. Return what gives it to the nearest other one. */
  noteFocus() {
    const focused = document.activeElement;
    /** @type {HTMLElement[]} */ const around = [];
    for (let at = focused; at && this.body.contains(at); at = at.parentElement) {
      if (at instanceof HTMLElement) around.push(at);
    }
    return () => {
      if (!around.length || document.activeElement !== document.body) return;
      const controls = around
        .filter((element) => element.isConnected)
        .flatMap((element) => (element === focused ? [element] : [...element.querySelectorAll(CONTROLS)]))
        .filter((control) => control.getClientRects().length && !control.matches(".discards"));
      const heir = controls[0] instanceof HTMLElement ? controls[0] : this.element;
      heir.focus({ preventScroll: true });
    };
  }

  /** @param {string[]} notices */
  tell(notices) {
    const onclick = () => this.tell([]);
    const dismiss = html("button", { "aria-label": "Dismiss", onclick }, "×");
    const lines = notices.map((text) => html("p", {}, text));
    if (lines.length) this.notices.replaceChildren(html("div", {}, lines), dismiss);
    else if (this.notices.firstChild) this.notices.replaceChildren();
  }

  onStatus() {
    const { waiting, poll, trouble, running, queue, awake } = this.channel;
    const polling = queue.length > 0 || Boolean(poll);
    const busy = waiting.length > 0 || (awake && Boolean(poll?.busy)) || (Boolean(running) && !polling);
    set(this.element, "data-busy", busy || (running && !this.parts.length) ? "" : null);
    set(this.element, "data-trouble", trouble || null);
    write(this.trouble, TROUBLE[trouble]);
    if (!running && this.channel.acknowledged) this.onDrawn();
  }
}

/** A page's view outlasts a visit to another page. @type {Map<string, Stage>} */
const stages = new Map();

/** Make a view the page's own, in this element and in the address.
 * @param {HTMLElement} parent @param {string} name */
export function mount(parent, name) {
  const known = stages.get(name);
  const stage = known ?? new Stage(name);
  if (!parent.isConnected || stage.element.parentElement === parent) return stage;
  stages.set(name, stage);
  parent.replaceChildren(stage.element);
  // Notes keep their address themselves, so that no slide waits for an answer.
  stage.path = name.startsWith("notes.") ? "" : location.pathname;
  for (const other of stages.values()) other.channel.wake(other.element.isConnected);
  stage.enter(!known && stage.resume());
  return stage;
}

addEventListener("popstate", () => {
  for (const stage of stages.values()) {
    if (stage.element.isConnected && stage.path === location.pathname) stage.enter();
  }
});

addEventListener("pagehide", () => {
  for (const stage of stages.values()) if (stage.path) stage.suspend();
});
