// After a dropped connection Streamlit often assumes that its session is still there, and asks for
// no run. If the server has restarted or forgotten it, the page then ignores every fragment's
// controls, for good. So a page that comes back to silence asks for a run itself.

const PATIENCE = 1000; // milliseconds in which Streamlit may start a run of its own

const app = document.querySelector('[data-testid="stApp"]');
let rerun;
let timer;

function whenBecomes(attribute, value, action) {
  const observer = new MutationObserver(() => app.getAttribute(attribute) === value && action());
  observer.observe(app, { attributeFilter: [attribute] });
}

whenBecomes("data-test-connection-state", "CONNECTED", () => (timer = setTimeout(rerun, PATIENCE)));
whenBecomes("data-test-script-state", "running", () => clearTimeout(timer));

export function onReconnecting(startRun) {
  rerun = startRun;
}
