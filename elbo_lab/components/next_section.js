// After "Next section", take the view and the keyboard's focus back to the page's title.
// Streamlit scrolls up for a new page only.

function backToTop({ target }) {
  if (!target.closest("button")?.textContent.startsWith("Next section")) return;
  const main = target.closest('[data-testid="stMain"]');
  const title = main.querySelector("h1");
  title.tabIndex = -1;
  title.focus({ preventScroll: true });
  main.scrollTo(0, 0);
}

document.addEventListener("click", backToTop, true);
