// Building elements. Text only ever enters the page as text nodes.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else set(element, name, value);
  }
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Set an attribute if that changes it. Null and undefined remove it. */
export function set(element, name, value) {
  if (value == null) element.removeAttribute(name);
  else if (element.getAttribute(name) !== String(value)) element.setAttribute(name, value);
}

/** Make `kept`, a Map of views, hold one for each key of `wanted`, reusing those it has. */
export function reconcile(kept, wanted, create) {
  for (const [key, view] of kept) {
    if (wanted.has(key)) continue;
    view.element.remove();
    kept.delete(key);
  }
  for (const [key, item] of wanted) if (!kept.has(key)) kept.set(key, create(item));
}
