// Keeps the work in this browser, for what a link cannot hold: a large graph, a BIF file's tables,
// the text as typed. The tab's own copy comes first; the shared one outlives the tab.

const WORK = "elbo-lab.graph";
const TABLES = "elbo-lab.graph.tables";
const STORES = ["sessionStorage", "localStorage"];
const memory = new Map(); // enough for a server restart, even where storage is full or forbidden

function read(key) {
  const stored = STORES.map((store) => {
    try {
      return JSON.parse(window[store].getItem(key));
    } catch {
      return null;
    }
  });
  return [memory.get(key), ...stored];
}

function write(key, value) {
  memory.set(key, value);
  const text = JSON.stringify(value);
  const written = STORES.filter((store) => {
    try {
      window[store].setItem(key, text);
      return true;
    } catch {
      return false;
    }
  });
  return written.length > 0;
}

/** The work last kept at this address, or this tab's last work if the address names no graph. */
export function recall(address) {
  const copies = read(WORK);
  const kept = address ? copies.find((copy) => copy?.address === address) : copies[0] ?? copies[1];
  return unpack(kept);
}

/** The last work that was done in this tab, or else in any. */
export function recallAny() {
  return unpack(read(WORK).find((copy) => copy && !copy.untouched));
}

function unpack(kept) {
  if (!kept || kept.untouched) return null;
  return { work: kept.work, typing: kept.typing, bif: tables(kept.tables) };
}

function tables(digest) {
  return digest && read(TABLES).find((copy) => copy?.digest === digest)?.bif;
}

/** Keep the work, and say whether it would survive a reload. */
export function keep({ bif, ...kept }, typing) {
  const tablesKept = !bif || write(TABLES, { digest: kept.tables, bif });
  if (kept.untouched && typing == null && !memory.has(WORK)) return true;
  return write(WORK, { ...kept, typing, untouched: kept.untouched && typing == null }) && tablesKept;
}

export function lacksTables({ tables: digest }) {
  return Boolean(digest) && memory.get(TABLES)?.digest !== digest;
}
