// Keeps the tab's secret token in sessionStorage, and hands it back to a new session after a reload.

// This is the one script that every page loads.
import "../components/keep_focus.js";
import "../components/next_section.js";
import "../components/popover_keys.js";
import { onReconnecting } from "../components/reconnect.js";

const KEY = `elbo-lab ${new URL(".", import.meta.url).pathname}`;

export default function render({ data, setStateValue, setTriggerValue }) {
  onReconnecting(() => setTriggerValue("reconnected", true));
  try {
    const stored = JSON.parse(sessionStorage.getItem(KEY));
    if (stored && stored.token !== data.token) {
      setStateValue("claim", { ...stored, insteadOf: data.token });
    } else {
      sessionStorage.setItem(KEY, JSON.stringify(data));
    }
  } catch {
    // Storage is barred in some iframes. A run then lasts as long as the page does.
  }
}
