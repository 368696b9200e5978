// Streamlit passes on only a component's latest value. So edits are numbered, and every one that
// Python has not acknowledged goes out again with the next, or after a silence.

const PATIENCE = 2000; // milliseconds

export class Outbox {
  waiting = [];
  acknowledged = 0;

  /** Take Python's word on what it has applied. A new session starts the count afresh. */
  receive({ session, acknowledged }, transmit) {
    if (session === this.session) this.waiting.splice(0, acknowledged - this.acknowledged);
    Object.assign(this, { session, acknowledged, transmit });
  }

  holds(op) {
    return this.waiting.some((edit) => edit.op === op);
  }

  send(edit, delay) {
    this.waiting.push(edit);
    if (!delay) return this.flush();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.flush(), delay);
  }

  flush() {
    clearTimeout(this.timer);
    if (!this.waiting.length || !this.transmit) return;
    const { session, acknowledged, waiting } = this;
    this.transmit({ session, first: acknowledged + 1, edits: waiting, sent: Date.now() });
    this.timer = setTimeout(() => this.flush(), PATIENCE);
  }
}

/** The scene as it will be, so far as waiting edits place or name nodes. Roles wait for Python. */
export function anticipate(scene, edits) {
  let { nodes, edges } = scene;
  for (const { op, node: name, to, x, y } of edits) {
    const has = (wanted) => nodes.some((node) => node.name === wanted);
    if (op === "move") {
      nodes = nodes.map((node) => (node.name === name ? { ...node, x, y } : node));
    } else if (op === "add_node" && !has(name)) {
      nodes = [...nodes, { name, label: [name, ""], x, y, role: "none" }];
    } else if (op === "rename" && !has(to)) {
      nodes = nodes.map((node) => (node.name === name ? { ...node, name: to, label: [to, ""] } : node));
      edges = edges.map(([m, n, tone]) => [m === name ? to : m, n === name ? to : n, tone]);
    }
  }
  return { ...scene, nodes, edges };
}
