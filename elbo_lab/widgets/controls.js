// Reads Streamlit's sliders, switches and choices as they stand on the screen, even in mid-drag.

const LAG = 200; // milliseconds within which a widget shows a value that Python gave it

/** What a control shows. Python's value is the more exact, if it is what a slider rounds. */
function read(key, known) {
  const control = document.querySelector(`.st-key-${key} :is(input, [aria-checked="true"])`);
  if (!control) return known;
  if (control.type === "checkbox") return control.checked;
  if (control.type !== "range") return control.textContent;
  const shown = control.ariaValueText ?? known;
  const rounding = 0.51 / 10 ** (String(shown).split(".")[1]?.length ?? 0);
  return Math.abs(shown - known) < rounding ? known : Number(shown);
}

export class Controls {
  known = {}; // by key, as Python last saw them
  dragging = false;
  listening = new AbortController();

  /** `onClick` is given whatever is clicked on the page. */
  constructor(onChange, onClick) {
    this.onChange = onChange;
    this.observer = new MutationObserver(onChange);
    const attributeFilter = ["aria-valuetext", "aria-checked", "data-selected"];
    this.observer.observe(document.body, { subtree: true, attributeFilter });
    const options = { capture: true, signal: this.listening.signal };
    for (const type of ["pointerdown", "pointerup", "pointercancel", "keydown"]) {
      document.addEventListener(type, () => this.gesture(type), options);
    }
    document.addEventListener("click", ({ target }) => onClick(target), options);
  }

  gesture(type) {
    const dropped = this.dragging && type !== "pointerdown";
    this.dragging = type === "pointerdown";
    this.lagging = false;
    if (dropped) this.onChange();
  }

  /** If the visitor has moved nothing, any news is Python's doing, and the widgets will follow. */
  learn(known) {
    this.lagging = !this.moved;
    this.known = known;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.lagging = false;
      if (this.moved) this.onChange();
    }, LAG);
  }

  get values() {
    const known = Object.entries(this.known);
    return this.lagging ? known : known.map(([key, value]) => [key, read(key, value)]);
  }

  get moved() {
    return this.values.some(([key, value]) => value !== this.known[key]);
  }

  close() {
    this.observer.disconnect();
    this.listening.abort();
  }
}
