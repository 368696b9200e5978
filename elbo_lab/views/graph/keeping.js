// @ts-check
// Draws keeping.py.

import { html } from "../../ui/dom.js";
import { recall } from "../../ui/storage.js";

export class TablesWanted {
  element = html("span", { hidden: "" });

  /** @param {import("../../ui/channel.js").Channel} channel */
  constructor(channel) {
    channel.send({ type: "HandOver", files: [...new Set(recall("graph.tables"))] });
  }

  show() {}
}
