// @ts-check
// A formula that depends on the student's graph. Temml is fetched with the first one.

import { html } from "../../ui/dom.js";

/** @type {Promise<unknown> | undefined} */ let loading;

function load() {
  const script = html("script", { src: new URL("../../temml.js", import.meta.url).href });
  document.head.append(script);
  return new Promise((onload, onerror) => Object.assign(script, { onload, onerror }));
}

/** @param {string} kind @param {string} latex */
export function formula(kind, latex) {
  const element = html("span", { class: kind, "data-latex": latex });
  // A line breaks after a relation, but should not inside a factor.
  const whole = latex.replaceAll("\\mid ", "{{}\\mid{}}");
  const typeset = () => Reflect.get(globalThis, "temml").render(whole, element, { wrap: "tex" });
  if (Reflect.has(globalThis, "temml")) typeset();
  else {
    loading ??= load();
    loading.then(typeset).catch(() => {
      loading = undefined;
      element.textContent = latex;
    });
  }
  return element;
}
