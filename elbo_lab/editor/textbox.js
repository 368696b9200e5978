// Streamlit's text area sends its text on Ctrl+Enter or on leaving it. This also sends each
// finished line, and keeps track of what is typed but not yet sent.

const isBox = (element) => element?.matches?.('[class*="st-key-graph-text"] textarea');

export function watchTextBox(onTyping) {
  document.addEventListener("input", (event) => {
    if (!isBox(event.target)) return;
    onTyping(event.target.value);
    if (!["insertLineBreak", "insertFromPaste"].includes(event.inputType)) return;
    const commit = new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true, bubbles: true });
    setTimeout(() => event.target.dispatchEvent(commit)); // once Streamlit has seen the input
  });
}
