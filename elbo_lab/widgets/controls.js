// Reads Streamlit's sliders, switches and choices as they stand on the screen, even in mid-drag,
// and tells Python of them.

const LAG = 200; // milliseconds within which a widget shows a value that Python gave it
const PATIENCE = 3000; // for the rerun of a button
const HEAD_START = 150; // the longest that a rerun waits for the picture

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
  known = []; // keys and values, as Python last saw them
  reported = []; // what has been reported since, oldest first
  frozen = null; // stands in for the screen while it is Python that moves the widgets
  dragging = false;
  listening = new AbortController();

  /** `onButton` is given any ordinary button that is pressed. */
  constructor(onChange, onButton) {
    this.onChange = () => {
      this.deadline ??= setTimeout(() => this.report(), HEAD_START);
      onChange();
    };
    this.observer = new MutationObserver(this.onChange);
    const attributeFilter = ["aria-valuetext", "aria-checked", "data-selected"];
    this.observer.observe(document.body, { subtree: true, attributeFilter });
    const options = { capture: true, signal: this.listening.signal };
    const on = (type, listener) => document.addEventListener(type, listener, options);
    for (const type of ["pointerdown", "pointerup", "pointercancel", "keydown", "input"]) {
      on(type, (event) => this.gesture(event));
    }
    on("click", (event) => {
      const button = event.target.closest(".stButton button");
      if (!button) return this.gesture(event);
      this.freeze(this.values, PATIENCE);
      onButton(button);
    });
  }

  get values() {
    return this.frozen ?? this.known.map(([key, value]) => [key, read(key, value)]);
  }

  get moved() {
    return String(this.values) !== String(this.known);
  }

  gesture({ type, target }) {
    const mine = this.known.some(([key]) => target.closest?.(`.st-key-${key}`));
    const dropped = this.dragging && type !== "pointerdown";
    this.dragging = mine && type === "pointerdown";
    if (mine) this.frozen = null;
    else if (!dropped) this.report(); // the visitor may be about to leave the page
    if (dropped) this.onChange();
  }

  /** Start a rerun, unless Python has these values or soon will. */
  report() {
    clearTimeout(this.deadline);
    this.deadline = null;
    const values = String(this.values);
    const told = this.reported.at(-1) ?? String(this.known);
    if (this.dragging || this.frozen || values === told) return;
    this.reported.push(values);
    this.rerun();
  }

  /** Take what a rerun sent, and say whether that is more than the answer to a report. */
  learn(controls, rerun) {
    const known = Object.entries(controls);
    const answered = this.reported.indexOf(String(known)) + 1;
    const pythonsDoing = !answered && (this.frozen || !this.moved);
    this.reported.splice(0, answered || Infinity);
    Object.assign(this, { known, rerun });
    if (pythonsDoing) this.freeze(known, LAG);
    return !answered;
  }

  freeze(values, milliseconds) {
    this.frozen = values;
    clearTimeout(this.thaw);
    this.thaw = setTimeout(() => {
      this.frozen = null;
      this.onChange();
    }, milliseconds);
  }

  close() {
    this.observer.disconnect();
    this.listening.abort();
    clearTimeout(this.deadline);
    clearTimeout(this.thaw);
  }
}
