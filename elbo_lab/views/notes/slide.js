// @ts-check
// One slide: the steps that a clicker takes within it, and the size of its figure.

import { nestedIn } from "../../ui/nested.js";

const [WIDTH, HEIGHT] = [1280 / 1.5, 720 / 1.5]; // of layout, so that a figure's 16 px make 24 on a projector
const [FLATTEST, FLAT, TALLEST] = [0.5, 0.8, 2]; // times a chart's own height

/** The lines of the slide's aligned formulas, but for the first of each. @param {Element} slide */
function lines(slide) {
  return [...slide.querySelectorAll(".notes-text .derivation math > mtable > mtr + mtr")];
}

/** Put a slide at its start or, if it is reached backwards, at its end.
 * @param {HTMLElement} slide @param {number} way */
export function wind(slide, way) {
  for (const line of lines(slide)) line.classList.toggle("to-come", way > 0);
  slide.scrollTop = way > 0 ? 0 : slide.scrollHeight;
}

/** @param {HTMLElement} slide @param {number} way */
function stepLines(slide, way) {
  const eligible = lines(slide).filter((line) => line.matches(".to-come") === way > 0);
  const line = eligible.at(way > 0 ? 0 : -1);
  line?.classList.toggle("to-come");
  line?.scrollIntoView({ block: "nearest" });
  return Boolean(line);
}

/** What is too long for its slide. @param {HTMLElement} slide @param {number} way */
function scroll(slide, way) {
  const before = slide.scrollTop;
  slide.scrollTop += way * 0.8 * slide.clientHeight;
  return Math.abs(slide.scrollTop - before) > 12;
}

/** A slider that its view has marked, such as a derivation's.
 * @param {HTMLElement} slide @param {number} way */
export function stepSlider(slide, way) {
  const slider = slide.querySelector(".stepper input[type=range]");
  if (!(slider instanceof HTMLInputElement) || slider.value === (way > 0 ? slider.max : slider.min))
    return false;
  slider.stepUp(way);
  return slider.dispatchEvent(new Event("input"));
}

/** @param {HTMLElement} slide @param {number} way */
function stepAnswer(slide, way) {
  const figure = nestedIn(slide).find((each) => each.part?.figure?.reveal.length && each.holding === way > 0);
  figure?.hold(way < 0);
  return Boolean(figure);
}

/** A switch that its view has marked, such as the one for a question's answer.
 * @param {HTMLElement} slide @param {number} way */
function stepSwitch(slide, way) {
  const box = slide.querySelector(".stepper input[role=switch]");
  if (!(box instanceof HTMLInputElement) || box.checked === way > 0) return false;
  box.click();
  return true;
}

/** Take a step forward (1) or back (-1), and say whether there was one.
 * @param {HTMLElement} slide @param {number} way */
export function step(slide, way) {
  const kinds = [stepLines, scroll, stepSlider, stepAnswer, stepSwitch];
  return (way > 0 ? kinds : kinds.reverse()).some((take) => take(slide, way));
}

/** How a figure was last fitted, and to what. @type {WeakMap<Element, {room: string, stretch: number}>} */
const fitted = new WeakMap();

/** Scale the figure with the screen, and give its charts the height that is left. Its text is never
 * made smaller: if the charts would be too flat, its commentary goes. In the same room it never grows
 * again, so it does not pump as its text comes and goes.
 * @param {HTMLElement} slide */
export function fit(slide) {
  const figure = slide.querySelector(".framed-figure");
  if (!(figure instanceof HTMLElement)) return;
  const scale = Math.min(innerWidth / WIDTH, innerHeight / HEIGHT);
  figure.style.setProperty("--fit", String(scale));
  const height = (slide.clientHeight - figure.offsetTop) / scale - 4;
  const fits = (/** @type {number} */ stretch) => {
    figure.style.setProperty("--spare", String(stretch));
    return figure.offsetHeight <= height;
  };
  const room = `${scale} ${height}`;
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
  if (figure.querySelector(".lab-view > .stack > *")) fitted.set(figure, { room, stretch: low });
}
