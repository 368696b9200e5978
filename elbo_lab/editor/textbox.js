// Streamlit's text area sends its text on Ctrl+Enter or on leaving it. This also sends each
// finished line, and keeps track of what is typed but not yet sent.

const BOX = '[class*="st-key-graph-text"] textarea';

export function watchTextBox(onTyping) {
  document.addEventListener("input", (event) => {
    if (!event.target.matches(BOX)) return;
    onTyping(event.target.value);
    if (!["insertLineBreak", "insertFromPaste"].includes(event.inputType)) return;
    const commit = new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true, bubbles: true });
    setTimeout(() => event.target.dispatchEvent(commit)); // once Streamlit has seen the input
  });
}

/** Each new text comes in a new widget (files.py says why), which is blank for its first frame.
 *  Show the old text for that frame, and keep the height that the student gave the box. */
export function steadyTextBox() {
  let old = document.querySelector(BOX);
  new MutationObserver(() => {
    const box = document.querySelector(BOX);
    if (old && box && box !== old && !box.value) {
      box.value = old.value;
      box.style.height = old.style.height;
    }
    old = box;
  }).observe(document.body, { childList: true, subtree: true });
}
