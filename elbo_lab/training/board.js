// Draws what board.py composes. Only the parts that changed are touched, so nothing flickers.

import { discard, draw, isDark } from "../components/plot.js";
import { carryCopy, follow } from "./feed.js";

const LONGEST_REST = 1000; // milliseconds

const SKELETON = `
  <p class="note"></p>
  <header>
    <div class="headline">
      <p class="equation" data-equation="equation"></p>
      <small data-text="unit"></small>
    </div>
    <div class="status">
      <p data-text="run"></p>
      <progress max="1" aria-label="Progress of the run"></progress>
      <p data-status></p>
    </div>
  </header>
  <div class="panels">
    <section class="curves">
      <div data-chart="curves" data-waiting="The ELBO and its two terms will be drawn here."></div>
    </section>
    <section>
      <div class="pictures">
        <h2>Test images <small>above their reconstructions</small></h2>
        <img data-picture="test" alt="One test image of each class" width="280" height="28">
        <img data-picture="reconstructions" alt="Their reconstructions" width="280" height="28">
        <h2>Samples <small>drawn from the prior and decoded</small></h2>
        <img data-picture="samples" alt="Samples from the prior" width="280" height="56">
      </div>
      <div class="scatter" hidden>
        <h2 data-text="scatter"></h2>
        <div data-chart="scatter"></div>
      </div>
      <div class="headline minor">
        <p class="equation" data-equation="gapEquation"></p>
        <small data-text="gap"></small>
      </div>
      <div data-chart="gap" data-waiting="The gap is measured every few seconds of training."></div>
    </section>
    <section>
      <h2>Latent map <small data-text="map"></small></h2>
      <div data-chart="map"></div>
      <h2>KL per dimension <small data-text="active"></small></h2>
      <div data-chart="bars"></div>
    </section>
  </div>
  <ul class="remarks"></ul>
  <div class="kept"></div>`;

function element(tag, className, text) {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

/** Call `update` unless the target already shows this value. */
function whenChanged(target, value, update) {
  const signature = JSON.stringify(value);
  if (target.signature === signature) return;
  target.signature = signature;
  update();
}

function drawEquation(target, terms) {
  const parts = terms.flatMap(({ sign, key, name, value }) => {
    const term = element("span", "term", "");
    term.dataset.term = key;
    term.style.color = `var(--lab-${key})`;
    term.append(element("span", "name", `${name} `), element("b", "value", value));
    return sign ? [element("span", "sign", ` ${sign} `), term] : [term];
  });
  target.replaceChildren(...parts);
}

/** Draw the newest figure, resting between drawings so that the browser is never kept busy. */
async function drawChart(target, figure) {
  target.newest = figure;
  if (target.busy) return;
  target.busy = true;
  try {
    for (let drawn; drawn !== target.newest && target.isConnected; ) {
      const start = performance.now();
      await showFigure(target, (drawn = target.newest));
      const rest = (performance.now() - start) * (target.dataset.chart === "curves" ? 3 : 15);
      await new Promise((resolve) => setTimeout(resolve, Math.min(rest, LONGEST_REST)));
    }
  } finally {
    target.busy = false;
  }
}

async function showFigure(target, figure) {
  if (figure) {
    const chart = target.firstChild ?? target.appendChild(document.createElement("div"));
    await draw(chart, figure, { zoomOnTouch: target.dataset.chart === "curves" });
  } else if (target.firstChild) {
    discard(target.firstChild);
    target.replaceChildren();
  }
}

function drawPicture(image, source) {
  image.classList.toggle("blank", !source);
  if (source) image.src = source;
}

function drawKeptSamples(target, runs) {
  while (target.children.length > runs.length) target.lastChild.remove();
  runs.forEach(({ name, picture }, index) => {
    const section = target.children[index] ?? target.appendChild(document.createElement("section"));
    if (!section.firstChild) section.append(element("h2", "", ""), new Image(280, 56));
    section.firstChild.textContent = section.lastChild.alt = `Samples of the kept run: ${name}`;
    section.lastChild.src = picture;
  });
}

function drawBoard(root, board) {
  const dark = isDark(root);
  const each = (attribute, values, update) => {
    for (const target of root.querySelectorAll(`[data-${attribute}]`)) {
      const value = values?.[target.dataset[attribute]];
      whenChanged(target, [value, dark], () => update(target, value));
    }
  };

  root.querySelector(".pictures").hidden = !board.pictures;
  root.querySelector("section > .scatter").hidden = !!board.pictures;
  // The presenter's own page shows the note itself.
  root.querySelector(".note").textContent = root.feed && board.note ? `What to watch. ${board.note}` : "";
  root.querySelector("progress").value = board.progress.share;
  root.querySelector("[data-status]").textContent = board.progress.text;
  each("text", board.texts, (target, text) => (target.textContent = text));
  each("equation", board, drawEquation);
  each("picture", board.pictures, drawPicture);
  each("chart", board.charts, drawChart);
  const kept = root.querySelector(".kept");
  whenChanged(kept, board.keptSamples, () => drawKeptSamples(kept, board.keptSamples));
  const remarks = root.querySelector(".remarks");
  whenChanged(remarks, board.remarks, () =>
    remarks.replaceChildren(...board.remarks.map((text) => element("li", "", text))),
  );
}

export default function render({ data: [text, feed, copyTo], parentElement, setTriggerValue }) {
  let root = parentElement.querySelector(".train-board");
  if (!root) {
    root = parentElement.appendChild(element("div", "train-board", ""));
    root.innerHTML = SKELETON;
  }
  const before = { feed: root.feed, copyTo: root.copyTo };
  Object.assign(root, { feed, copyTo, report: setTriggerValue });
  if (!feed || feed !== before.feed) drawBoard(root, JSON.parse(text));
  if (feed) {
    const show = (board) => drawBoard(root, board);
    root.following ??= follow(root, show).finally(() => (root.following = null));
  }
  if (copyTo && copyTo !== before.copyTo) carryCopy(root, copyTo);
  return () => root.querySelectorAll("[data-chart] > div").forEach(discard);
}
