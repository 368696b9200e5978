// A browser drops the focus when its control is disabled or removed, as Start is once it has been
// pressed. For someone on the keyboard, hand it to the nearest control that still works.

const CONTROLS = 'button, input:not([type="file"]), [role="menuitem"]';
const HELP = '[aria-label^="Help for"]';
const DISCARDS_WORK = ':is([class*="_reset "], [class*="_forget_"]) *';
const OPEN_MENU = 'button[aria-haspopup][aria-expanded="true"]';
const REDRAWING = '[data-testid="stApp"]:not([data-test-script-state="notRunning"])';

let timer;

const works = (control) => control.isConnected && !control.disabled && control.offsetParent;
const isButton = (control) => control.matches("button");
const nameOf = (control) => control.ariaLabel ?? control.textContent;

/** The elements around a control, innermost first. A menu counts as being at its button. */
function surroundings(control) {
  const inMenu = control.closest('[data-testid="stPopoverBody"], [role="menu"]');
  const around = [];
  let element = inMenu ? document.querySelector(OPEN_MENU) : control;
  while ((element = element?.parentElement)) around.push(element);
  return around;
}

/** The control's own replacement, or else the first of the buttons nearest to it. */
function heir(name, around) {
  for (const element of around.filter((each) => each.isConnected)) {
    const controls = [...element.querySelectorAll(CONTROLS)].filter(
      (control) => works(control) && control.tabIndex >= 0 && !control.matches(HELP),
    );
    const next = controls.find((control) => nameOf(control) === name) ?? controls.find(isButton);
    if (!next) continue;
    if (!next.matches(DISCARDS_WORK)) return next;
    element.tabIndex = -1; // or an Enter meant for Pause could reset a run that has just finished
    return element;
  }
}

function watch() {
  clearInterval(timer);
  const control = document.activeElement;
  if (!control.matches(CONTROLS)) return;
  const [name, around] = [nameOf(control), surroundings(control)];
  timer = setInterval(() => {
    if (![control, document.body].includes(document.activeElement)) return watch();
    if (works(control) || document.querySelector(REDRAWING)) return;
    heir(name, around)?.focus({ preventScroll: true });
    watch();
  }, 100);
}

document.addEventListener("keydown", ({ target }) => target === document.body || watch(), true);
document.addEventListener("pointerdown", () => clearInterval(timer), true);
