// @ts-check
// One slide: the steps that a clicker takes within it, and the size of its figure.

import { nestedIn } from "../../ui/nested.js";

const LEGIBLE = 1.5; // the scale at which a figure's 16 px make 24
const WIDE = { width: 1280, height: 720 }; // the two projectors that a figure is laid out for
const NARROW = { width: 1024, height: 768 };
const WIDEST = 832; // px of a figure's layout
const [FLATTEST, FLAT, TALLEST] = [0.5, 0.8, 2]; // times a chart's own height

const ROWS = ".derivation mtable:not(mtable mtable) > mtr + mtr";
const STEPS = `${ROWS}, .incremental > li, .pause, details.folded`;

/** What of the slide's text comes a step at a time, in its order. @param {Element} slide */
function fragments(slide) {
  return [...slide.querySelectorAll(`.notes-text :is(${STEPS}):not(.reading-only *)`)];
}

/** @param {Element} fragment */
function isShown(fragment) {
  return fragment instanceof HTMLDetailsElement ? fragment.open : !fragment.matches(".to-come");
}

/** @param {Element} fragment @param {boolean} shown */
function show(fragment, shown) {
  if (fragment instanceof HTMLDetailsElement) fragment.open = shown;
  else fragment.classList.toggle("to-come", !shown);
}

/** The figure that the slide projects. @param {Element} slide */
export function figureOf(slide) {
  return nestedIn(slide).find((each) => !each.element.closest(".reading-only"));
}

/** The views that someone has handled since they were opened. @type {WeakSet<Element>} */
const handled = new WeakSet();

/** @param {Event} event */
export function noteHandling({ target }) {
  const view = target instanceof Element && target.closest(".nested-room > .lab-view");
  if (view) handled.add(view);
}

/** Put a slide at its start or, if it is reached backwards, at its end. A figure that holds an answer
 * or has steps starts as the notes give it. Any other stays as it was left, with its run.
 * @param {HTMLElement} slide @param {number} way */
export function wind(slide, way) {
  for (const fragment of fragments(slide)) show(fragment, way < 0);
  slide.scrollTop = way > 0 ? 0 : slide.scrollHeight;
  const figure = figureOf(slide);
  figure?.element.classList.toggle("answering", way < 0);
  if (way < 0 || !figure?.stage) return;
  started.delete(figure.stage.element);
  const asks = Boolean(figure.part?.figure?.reveal.length);
  const hasSteps = asks || figure.element.querySelector(".stepper");
  if (hasSteps && handled.has(figure.stage.element)) figure.open();
  else figure.hold(asks);
}

/** @param {HTMLElement} slide @param {number} way */
function stepText(slide, way) {
  const eligible = fragments(slide).filter((each) => isShown(each) === way < 0);
  const fragment = eligible.at(way > 0 ? 0 : -1);
  if (fragment) show(fragment, way > 0);
  fragment?.scrollIntoView({ block: "nearest" });
  return Boolean(fragment);
}

/** What is too long for its slide. @param {HTMLElement} slide @param {number} way */
function scroll(slide, way) {
  const before = slide.scrollTop;
  slide.scrollTop += way * 0.8 * slide.clientHeight;
  return Math.abs(slide.scrollTop - before) > 12;
}

/** A slider that its view has marked, such as a derivation's.
 * @param {Element} figure @param {number} way */
export function stepSlider(figure, way) {
  const slider = figure.querySelector(".stepper input[type=range]");
  if (!(slider instanceof HTMLInputElement) || slider.value === (way > 0 ? slider.max : slider.min))
    return false;
  slider.stepUp(way);
  return slider.dispatchEvent(new Event("input"));
}

/** Figures that the clicker has started. One whose start is slow or refused must not hold it up.
 * @type {WeakSet<Element>} */
const started = new WeakSet();

/** The Start button of a run that its view has marked as not yet begun. No step back undoes it.
 * @param {Element} figure @param {number} way */
function stepStart(figure, way) {
  const start = figure.querySelector(".starter > .primary[aria-disabled=false]");
  const view = start?.closest(".lab-view");
  if (way < 0 || !(start instanceof HTMLElement) || !view || started.has(view)) return false;
  if (getComputedStyle(start).visibility === "hidden") return false; // it is held back
  started.add(view);
  start.click();
  return true;
}

/** A question's own figure has the whole slide, until this step makes room for answering.
 * @param {Element} figure @param {number} way */
function stepAnswering(figure, way) {
  const isOpen = () => Boolean(figure.querySelector(".exercise > [data-key=answer]")?.clientHeight);
  const before = isOpen();
  figure.classList.toggle("answering", way > 0);
  return isOpen() !== before;
}

/** @param {import("../../ui/nested.js").Nested} figure @param {number} way */
function stepAnswer(figure, way) {
  if (!figure.part?.figure?.reveal.length || figure.holding !== way > 0) return false;
  figure.hold(way < 0);
  return true;
}

/** A switch that its view has marked, such as the one for a question's answer.
 * @param {Element} figure @param {number} way */
function stepSwitch(figure, way) {
  const box = figure.querySelector(".stepper input[role=switch]");
  if (!(box instanceof HTMLInputElement) || box.checked === way > 0) return false;
  box.click();
  return true;
}

/** Put the slide's question to the hall or, if it has been, show more of the vote.
 * @param {Element} slide @param {string} [only] A class that the step must have. */
export function stepHall(slide, only = "") {
  const figure = figureOf(slide)?.element;
  const next = figure?.querySelector(`.hall-next${only} > button`);
  if (!(next instanceof HTMLElement)) return false;
  figure?.classList.add("answering");
  next.click();
  return true;
}

/** Take a step forward (1) or back (-1), and say whether there was one.
 * @param {HTMLElement} slide @param {number} way */
export function step(slide, way) {
  fit(slide); // or a quick second press would scroll a figure that is about to fit
  const figure = figureOf(slide);
  const kinds = [() => stepText(slide, way), () => scroll(slide, way)];
  if (figure) {
    kinds.push(
      () => way > 0 && stepHall(slide, ".voting"),
      () => stepSlider(figure.element, way),
      () => stepStart(figure.element, way),
      () => stepAnswering(figure.element, way),
      () => stepAnswer(figure, way),
      () => stepSwitch(figure.element, way),
    );
  }
  return (way > 0 ? kinds : kinds.reverse()).some((take) => take());
}

/** How a figure was last fitted, and to what. @type {WeakMap<Element, {room: string, stretch: number}>} */
const fitted = new WeakMap();

/** The scale at which what fills that projector fits this screen. @param {typeof WIDE} projector */
function scaleFor({ width, height }) {
  return LEGIBLE * Math.min(innerWidth / width, innerHeight / height);
}

/** Scale the figure with the screen, and give its charts the height that is left. Its text is never
 * made smaller: if the charts would be too flat, its commentary goes. In the same room it never grows
 * again, so it does not pump as its text comes and goes.
 * @param {HTMLElement} slide */
export function fit(slide) {
  const figure = figureOf(slide)?.element;
  if (!figure) return;
  const scale = Math.max(scaleFor(WIDE), Math.min(LEGIBLE, scaleFor(NARROW)));
  const width = Math.min(WIDEST, innerWidth / scale - 16);
  figure.classList.toggle("narrow", width < WIDEST);
  figure.style.setProperty("--width", `${width}px`);
  figure.style.setProperty("--fit", String(scale));
  const height = (slide.clientHeight - figure.offsetTop) / scale - 4;
  const fits = (/** @type {number} */ stretch) => {
    figure.style.setProperty("--spare", String(stretch));
    return figure.offsetHeight <= height;
  };
  const room = `${scale} ${width} ${height} ${figure.matches(".answering:has(.asked .nested)")}`;
  const last = fitted.get(figure);
  if (last?.room === room && fits(last.stretch)) return;
  figure.classList.remove("crowded");
  figure.classList.toggle("crowded", !fits(FLAT));
  let [low, high] = [FLATTEST, TALLEST];
  while (high - low > 0.01) {
    const middle = (low + high) / 2;
    if (fits(middle)) low = middle;
    else high = middle;
  }
  fits(low);
  if (figure.querySelector(".lab-view.filled")) fitted.set(figure, { room, stretch: low });
}
