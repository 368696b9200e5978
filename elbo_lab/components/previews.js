// Asks previews.py what the page would show.

const PATIENCE = 3000; // milliseconds

/** The answer, or null if there is none to be had: Streamlit's rerun will bring it. */
export async function preview(address, question) {
  const url = new URL(`${address}&${new URLSearchParams(question)}`, document.baseURI);
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(PATIENCE) });
    return response.ok ? await response.json() : null;
  } catch {
    return null;
  }
}
