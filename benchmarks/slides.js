// What is wrong with the slide on show, as it is rendered. benchmarks/slides.py runs this.

/** How many screen pixels one of an element's own makes, after every transform and zoom. */
function enlargement(element) {
  const root = element.closest("svg");
  const own = root && element.getScreenCTM();
  const outer = root && root.getScreenCTM();
  if (root) {
    // Engines differ on whether a screen matrix holds CSS transforms, so only ratios are taken from it.
    const box = root.viewBox.baseVal;
    const { width, height } = root.getBoundingClientRect();
    const whole = box?.width ? Math.min(width / box.width, height / box.height) : enlargement(root.parentElement);
    return (whole * Math.hypot(own.a, own.b)) / Math.hypot(outer.a, outer.b);
  }
  let factor = 1;
  for (let at = element; at; at = at.parentElement) {
    const { zoom, scale, transform } = getComputedStyle(at);
    const { a, b } = new DOMMatrix(transform);
    factor *= (parseFloat(zoom) || 1) * (parseFloat(scale) || 1) * Math.hypot(a, b);
  }
  return factor;
}

/** Sub- and superscripts, the limits of a sum and a fraction within a line are set smaller. */
function isScript(element) {
  const scripts = ":is(msub, msup, msubsup, munder, mover, munderover, mroot) > :not(:first-child)";
  const others = "sub, sup, .under, .label tspan, .encoder-graph tspan, tspan[style*='font-size:70%']";
  return Boolean(element.closest(`${scripts}, math:not([display=block]) mfrac, ${others}`));
}

/** The boxes round an element that cut off what leaves them. */
function frames(element, deck) {
  const found = [deck];
  for (let at = element; at !== deck; at = at.parentElement) {
    const { overflowX, overflowY, contain, display } = getComputedStyle(at);
    const cuts = overflowX !== "visible" || overflowY !== "visible" || /paint|content|strict/.test(contain);
    if (cuts && display !== "contents" && (at instanceof HTMLElement || at.matches("svg"))) found.push(at);
  }
  return found;
}

function texts(deck) {
  const walker = document.createTreeWalker(deck, NodeFilter.SHOW_TEXT);
  const found = [];
  const add = (element, words, boxes) => {
    const { fontSize, visibility } = getComputedStyle(element);
    const size = parseFloat(fontSize) * enlargement(element);
    if (visibility === "visible" && size > 0.1) found.push({ element, words, size, boxes });
  };
  const range = new Range(); // one for all: each that lives on slows every later change to the page
  while (walker.nextNode()) {
    const node = walker.currentNode;
    range.selectNodeContents(node);
    const boxes = [...range.getClientRects()].filter((box) => box.width > 1);
    if (node.data.trim() && boxes.length) add(node.parentElement, node.data.trim(), boxes);
  }
  for (const field of deck.querySelectorAll("select, textarea, input:is([type=text], [type=number], :not([type]))")) {
    if (field.offsetWidth) add(field, field.value, [field.getBoundingClientRect()]);
  }
  const isUnseen = (element) => {
    for (let at = element; at !== deck; at = at.parentElement) {
      const { clipPath, opacity, display } = getComputedStyle(at);
      if (clipPath === "inset(50%)" || opacity === "0" || display === "none") return true;
    }
    return false;
  };
  return found.filter(({ element }) => !isUnseen(element));
}

/** A line's box has blank room above and below its letters. */
function inked({ left, right, top, bottom }, size) {
  const spare = Math.min(0.3 * size, (bottom - top) / 3);
  return { left: left + 2, right: right - 2, top: top + spare, bottom: bottom - spare };
}

function measure() {
  const deck = document.querySelector(".deck");
  const all = texts(deck);
  const plain = all.filter(({ element }) => !isScript(element));
  const lines = plain.flatMap((text) => text.boxes.map((box) => ({ ...text, box: inked(box, text.size) })));
  const whole = (element) => element.closest("math, text") ?? element;
  const leaves = ({ element, box }) =>
    frames(element, deck).some((frame) => {
      const { left, right, top, bottom } = frame.getBoundingClientRect();
      const [above, below] = element.closest("math") ? [-1, 1].map((way) => (way * (box.bottom - box.top)) / 3) : [0, 0];
      return box.left < left || box.right > right || box.top - above < top || box.bottom - below > bottom;
    });
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const overlapping = lines.flatMap((one, at) =>
    lines
      .slice(0, at)
      .filter((other) => whole(one.element) !== whole(other.element) && meet(one.box, other.box))
      .map((other) => `${other.words} / ${one.words}`),
  );
  const slide = deck.querySelector(".slide[data-current]");
  const figure = slide.querySelector(".nested")?.getBoundingClientRect();
  return {
    name: slide.dataset.key,
    sizes: plain.map(({ words, size }) => [Math.round(10 * size) / 10, words]),
    cut_off: [...new Set(lines.filter(leaves).map(({ words }) => words))],
    overlapping,
    filled: figure ? (figure.width * figure.height) / (innerWidth * innerHeight) : null,
  };
}
