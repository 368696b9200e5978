// Streamlit's text area sends its text on Ctrl+Enter or on leaving it. This also sends each
// finished line, and keeps track of what is typed but not yet sent.

const BOX = '[class*="st-key-graph-text"] textarea';

function commit(box) {
  const keys = new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true, bubbles: true });
  setTimeout(() => box.dispatchEvent(keys)); // once Streamlit has seen the input
}

export function watchTextBox(onTyping) {
  document.addEventListener("input", (event) => {
    if (!event.target.matches(BOX)) return;
    onTyping(event.target.value);
    if (["insertLineBreak", "insertFromPaste"].includes(event.inputType)) commit(event.target);
  });
}

/** The lines of `fresh`, less those that typing took from `old`, plus those that it added. */
function merge(old, typed, fresh) {
  const [before, mine, theirs] = [old, typed, fresh].map((text) => text.split("\n").filter(Boolean));
  if (before.length && !before.some((line) => typed.includes(line))) return typed;
  const kept = theirs.filter((line) => mine.includes(line) || !before.includes(line));
  const added = mine.filter((line) => !before.includes(line) && !theirs.includes(line));
  return [...kept, ...added].join("\n") + (typed.endsWith("\n") || !added.length ? "\n" : "");
}

/** On a slow network, an edit on the canvas can replace the box after typing has begun in it.
 *  Carry that typing over to the box with this key. */
export async function carryTyping(key, old, typed, fresh) {
  let box;
  for (let frames = 0; !box && frames < 60; frames++) {
    box = document.querySelector(`.st-key-${key} textarea`);
    await new Promise(requestAnimationFrame);
  }
  if (!box) return;
  const text = merge(old, typed(), fresh);
  // React hears of a new value only if its own setter is passed by.
  Object.getOwnPropertyDescriptor(HTMLTextAreaElement.prototype, "value").set.call(box, text);
  box.dispatchEvent(new Event("input", { bubbles: true }));
  if (text.endsWith("\n") || box !== document.activeElement) commit(box);
}

/** Each new text comes in a new widget (editor.py says why), which is blank for its first frame.
 *  Show the old text for that frame, and keep the focus and the height that the box had. */
export function steadyTextBox() {
  let old = document.querySelector(BOX);
  let focused = false;
  for (const type of ["focusin", "pointerdown"]) {
    document.addEventListener(type, ({ target }) => (focused = target.matches(BOX)), true);
  }
  new MutationObserver(() => {
    const box = document.querySelector(BOX);
    if (old && box && box !== old && !box.value) {
      box.value = old.value;
      box.style.height = old.style.height;
    }
    if (box && box !== old && focused) box.focus({ preventScroll: true });
    old = box;
  }).observe(document.body, { childList: true, subtree: true });
}
