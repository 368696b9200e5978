// @ts-check
// The page's address, which shows the link of its view's last scene.

import { PAGE_END, SITE } from "./server.js";

const FRAMES_OWN = ["embed", "embed_options"];
const [BURST, WINDOW] = [60, 30_000]; // Safari refuses a page's hundredth write in 30 seconds

/** @type {number[]} */ let writes = [];
let timer = 0;

/** The view's parameters in the address. */
export function read() {
  const query = new URLSearchParams(location.search);
  for (const key of FRAMES_OWN) query.delete(key);
  return query.toString();
}

/** An address such as `./graph?g=A` in full, as this host has it. @param {string} address */
export function resolve(address) {
  const url = new URL(address, SITE);
  if (url.href.startsWith(SITE.href) && !/\/$|\.html$/.test(url.pathname)) url.pathname += PAGE_END;
  return url;
}

/** @param {string} address */
function framed(address) {
  const url = resolve(address);
  for (const [key, value] of new URLSearchParams(location.search)) {
    if (FRAMES_OWN.includes(key)) url.searchParams.append(key, value);
  }
  return url;
}

/** Put a link in the address, unless the visitor has left that page.
 * @param {string} path @param {string} link @param {boolean} step */
export function write(path, link, step) {
  clearTimeout(timer);
  if (location.pathname !== path || read() === new URLSearchParams(link).toString()) return;
  writes = writes.filter((time) => time > performance.now() - WINDOW);
  if (writes.length >= BURST && performance.now() < (writes.at(-1) ?? 0) + 1000) {
    timer = setTimeout(write, 200, path, link, step);
    return;
  }
  writes.push(performance.now());
  history[step ? "pushState" : "replaceState"]({}, "", framed(link ? `${path}?${link}` : path));
}

/** Go to another page of the app without loading the app again. @param {string} address */
export function go(address) {
  history.pushState({}, "", framed(address));
  dispatchEvent(new PopStateEvent("popstate"));
}

addEventListener("popstate", () => clearTimeout(timer));
