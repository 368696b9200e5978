// Shows the lines that lines.py writes: prose, formulas, names and buttons.

import { html } from "../components/canvas/dom.js";

/** A part is plain text, a name as [base, subscript, italic], or a line of its own. */
export function build(part, send) {
  if (typeof part === "string") return part;
  if (Array.isArray(part)) {
    const [base, subscript, italic] = part;
    const kind = italic ? "name symbol" : "name";
    return html("bdi", { class: kind }, base, subscript && html("sub", {}, subscript));
  }
  const { kind, parts, edit, pressed, node } = part;
  const children = parts.map((each) => build(each, send));
  if (!edit) return html("span", { class: kind, "data-factor": node }, children);
  const id = part.id ?? JSON.stringify(edit);
  const attributes = { class: kind, "data-id": id, "aria-pressed": pressed, "aria-label": part.label };
  return html("button", { ...attributes, onclick: () => send(edit) }, children);
}

/** Replace an element's content if `source` has changed, keeping the keyboard's place in it. */
export function refill(element, source, content) {
  const shown = JSON.stringify(source);
  if (element.shown === shown) return false;
  element.shown = shown;
  const focused = element.querySelector(":focus");
  element.replaceChildren(...content());
  if (focused) {
    const controls = [...element.querySelectorAll("[data-id]")];
    const same = controls.find((control) => control.dataset.id === focused.dataset.id);
    (same ?? controls[0])?.focus({ preventScroll: true });
  }
  return true;
}

export function showLines(element, lines, send) {
  return refill(element, lines, () => lines.map((line) => build(line, send)));
}
