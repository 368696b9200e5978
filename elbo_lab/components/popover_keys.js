// Streamlit puts an open popover at the end of the document, a whole page of Tab presses away
// from its button. Make Tab go from the button through the popover and back.

const STOPS = ':is(a[href], button, input, select, textarea, summary, [tabindex="0"])';

/** Once the focus has left a popover, its controls' tab indexes are put aside in `data-tabindex`. */
function isStop(control) {
  const reachable = (control.dataset.tabindex ?? control.tabIndex) >= 0;
  return reachable && !control.disabled && control.checkVisibility({ visibilityProperty: true });
}

// A menu opens with the focus on itself, though its first entry looks chosen. Make that true.
document.addEventListener("focusin", ({ target }) => {
  if (target.matches('[data-testid="stMenuButtonBody"] [role="menu"]')) {
    requestAnimationFrame(() => target.matches(":focus") && target.querySelector('[role="menuitem"]')?.focus());
  }
});

// Tab closes a menu, and has to go on from the menu's button, not from the end of the document.
document.addEventListener(
  "keydown",
  ({ key, target }) => {
    if (key !== "Tab" || !target.closest?.('[data-testid="stMenuButtonBody"]')) return;
    document.querySelector('[data-testid="stMenuButton"] [aria-expanded="true"]')?.focus();
  },
  true,
);

document.addEventListener(
  "keydown",
  (event) => {
    const button = document.querySelector('[data-testid="stPopoverButton"][aria-expanded="true"]');
    const body = document.querySelector('[data-testid="stPopoverBody"]');
    if (!button || !body) return;
    if (event.key === "Escape") setTimeout(() => body.isConnected || button.focus(), 50);
    if (event.key !== "Tab") return;

    const stops = [...body.querySelectorAll(STOPS)].filter(isStop);
    let next;
    if (event.target === button && !event.shiftKey) next = stops[0];
    else if (event.target === stops.at(event.shiftKey ? 0 : -1)) next = button;
    if (!next) return;
    event.preventDefault();
    next.focus();
  },
  true,
);
