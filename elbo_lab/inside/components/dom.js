// Small helpers for building elements. Text is always set as text, never as markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const set = (element, attributes) => fill(element, attributes, []);

/** Wrap a drawing function so that it runs only when its argument's content has changed. */
export function whenChanged(draw) {
  let drawn;
  return (value) => {
    const content = JSON.stringify(value);
    if (content !== drawn) draw(value);
    drawn = content;
  };
}
