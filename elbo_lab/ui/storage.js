// @ts-check
// What this browser keeps: one copy for the tab, and one that all tabs share and that outlives them.

/** Enough for a restart of the server, where storage is full or barred.
 * @type {Map<string, string>} */
const unstored = new Map();

/** @param {"sessionStorage" | "localStorage"} store @param {string} key */
function get(store, key) {
  try {
    return unstored.get(`${store} ${key}`) ?? window[store].getItem(key) ?? "";
  } catch {
    return "";
  }
}

/** @param {"sessionStorage" | "localStorage"} store @param {string} key @param {string} text */
function put(store, key, text) {
  try {
    window[store].setItem(key, text);
    unstored.delete(`${store} ${key}`);
    return true;
  } catch {
    unstored.set(`${store} ${key}`, text);
    return false;
  }
}

/** The tab's copy and the shared one. @param {string} name @returns {[string, string]} */
export function recall(name) {
  return [get("sessionStorage", `elbo-lab.${name}`), get("localStorage", `elbo-lab.${name}`)];
}

/** @param {string} name @param {string} text */
export function keepInTab(name, text) {
  return put("sessionStorage", `elbo-lab.${name}`, text);
}

/** Say whether the text will outlast a reload. @param {string} name @param {string} text */
export function keep(name, text) {
  const inTab = keepInTab(name, text);
  return put("localStorage", `elbo-lab.${name}`, text) || inTab;
}

/** Whether what is kept under this name will outlast the tab. @param {string} name */
export function canKeep(name) {
  return put("localStorage", "elbo-lab.probe", "") && !unstored.has(`localStorage elbo-lab.${name}`);
}

/** So that Back and a reload find the same place in the notes. @param {string} figure @param {number} height */
export function keepHeight(figure, height) {
  put("sessionStorage", `elbo-lab height ${innerWidth} ${figure}`, `${height}px`);
}

/** @param {string} figure */
export function keptHeight(figure) {
  return get("sessionStorage", `elbo-lab height ${innerWidth} ${figure}`);
}

export function secret() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** This tab's claim on its runs. It is never in an address, so a shared link shares no run.
 * @param {URL} site */
export function tabSecret(site) {
  const key = `elbo-lab tab ${site.pathname}`;
  if (!get("sessionStorage", key)) put("sessionStorage", key, secret());
  return get("sessionStorage", key);
}
