// Fetches a watched run from the route in watching.py, which may be on another replica.

const INTERVAL = 500; // milliseconds
const AFTER_THE_END = 3000; // until the page is told again, in case it did not hear
const LONGEST_TRANSFER = 300_000;

const rest = (time) => new Promise((resolve) => setTimeout(resolve, time));

/** Hand `show` the newest board for as long as `root` has a feed. A failed request skips a frame. */
export async function follow(root, show) {
  const shown = () => root.isConnected && root.feed;
  while (shown()) {
    const pause = rest(INTERVAL);
    const response = document.hidden ? null : await request(root.feed, 10_000);
    const board = response?.ok && (await response.json().catch(() => null));
    if (board && shown()) show(board);
    if (response?.status === 404 && shown()) {
      root.report("ended", true);
      await rest(AFTER_THE_END);
    }
    await pause;
  }
}

/** Carry the saved run to this tab's own server, and then tell the page to look for it. */
export async function carryCopy(root, destination) {
  const response = await request(`${root.feed}&copy=true`, LONGEST_TRANSFER);
  const body = response?.ok && (await response.blob().catch(() => null));
  if (body) await request(destination, LONGEST_TRANSFER, { method: "PUT", body });
  if (root.isConnected && root.feed) root.report("copied", true);
}

function request(address, patience, options = {}) {
  const signal = AbortSignal.timeout(patience);
  return fetch(new URL(address, document.baseURI), { ...options, signal }).catch(() => null);
}
