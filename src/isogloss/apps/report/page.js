"use strict";

const { figures, points, names, folds } = JSON.parse(document.getElementById("contents").textContent);
const map = document.getElementById("map");
const search = document.getElementById("search");
const missing = document.getElementById("missing");
const matches = document.getElementById("matches");
const { colorway: colours, font, margin } = figures.map.layout;
const tips = figures.map.data.flatMap((trace) => trace.hovertext);
const byFrequency = [...points].sort((a, b) => a.rank - b.rank);
const MOST_LABELS = 120;
const MOST_MATCHES = 3; // In each language.
const CHART = { responsive: true, displayModeBar: false };
const MAP = {
  responsive: true,
  displayModeBar: true,
  displaylogo: false,
  doubleClick: matchMedia("(hover: hover)").matches && "autosize", // Taps on two dots are no double click.
  modeBarButtons: [["zoomIn2d", "zoomOut2d", "autoScale2d"], ["zoom2d", "pan2d", "toImage"]],
};
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `${font.size}px ${font.family}`;

let marked = [];
let labelled = [];

// Plotly reads tags in labels.
const escaped = (text) => text.replace(/&/g, "&amp;").replace(/</g, "&lt;").replace(/>/g, "&gt;");

// Label the words in view, frequent ones first, leaving out any that would overlap.
// A source word's label stands above its dot, and a target word's below.
function drawLabels() {
  const [[left, right], [bottom, top]] = [map.layout.xaxis.range, map.layout.yaxis.range];
  const [width, height] = [map.clientWidth, map.clientHeight - margin.t];
  labelled = [];
  for (const point of new Set([...marked, ...byFrequency])) {
    const half = ruler.measureText(point.word).width / 2 + 4;
    const x = ((point.x - left) / (right - left)) * width;
    const y = ((point.y - bottom) / (top - bottom)) * height;
    const isFree = (shift) =>
      x >= half && x <= width - half && y + shift >= 10 && y + shift <= height - 10 &&
      labelled.every((other) => Math.abs(other.x - x) >= other.half + half || Math.abs(other.y - y - shift) >= 20);
    const usual = point.side ? -13 : 13;
    const shift = (marked.includes(point) ? [usual, -usual, 3 * usual] : [usual]).find(isFree);
    if (shift) labelled.push({ point, shift, half, x, y: y + shift });
    if (labelled.length === MOST_LABELS) break;
  }
  const annotations = labelled.map(({ point, shift }) => ({
    x: point.x,
    y: point.y,
    yshift: shift,
    text: escaped(point.word),
    hovertext: tips[points.indexOf(point)], // Or the nearest dot would answer for the label.
    hoverlabel: { bgcolor: colours[point.side] },
    showarrow: false,
    font: { color: colours[point.side] },
    bgcolor: marked.includes(point) ? "#ffe58a" : "rgba(255,255,255,0.8)",
    borderpad: 0,
  }));
  Plotly.relayout(map, { annotations });
}

function zoomTo(shown) {
  const view = {};
  for (const axis of ["x", "y"]) {
    const span = (some) => [Math.min, Math.max].map((end) => end(...some.map((point) => point[axis])));
    const [[low, high], [first, last]] = [span(points), span(shown)];
    const room = (shown === points ? 0.04 * (high - low) : 0.1 * (high - low) + 0.2 * (last - first)) || 1;
    view[`${axis}axis.range`] = [first - room, last + room];
  }
  return Plotly.relayout(map, view);
}

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function entry(point) {
  const suggestions = point.suggestions.map(({ word, reasons }) =>
    element("li", "", element("bdi", "", word), " ", element("span", "note", reasons)));
  const word = element("bdi", `side-${point.side}`, point.word);
  return [element("dt", "", word, " ", element("span", "note", names[point.side])), element("dd", "", element("ul", "", ...suggestions))];
}

// List the words as text, and mark the chosen ones on the map beside their translations.
function show(listed, chosen = listed) {
  const translates = (point) => chosen.some((own) => own.side !== point.side && own.suggestions[0]?.word === point.word);
  marked = [...chosen, ...points.filter(translates)];
  matches.replaceChildren(...listed.flatMap(entry));
  missing.hidden = listed.length > 0 || !search.value.trim();
}

// The map must stay still, or another word would come to lie under the finger.
function pick(point) {
  const { top } = map.getBoundingClientRect();
  search.value = "";
  show([point]);
  scrollBy(0, map.getBoundingClientRect().top - top);
}

// A pop-up is about the word that was under the pointer before the map moved.
function dropPopUps() {
  for (const each of map.querySelectorAll(".hoverlayer > *")) each.remove();
}

// A word as it is written, by its language's spelling rule, and then without its accents too.
function spellings(text, side) {
  const written = text.normalize("NFC");
  const folded = [...written].map((character) => folds[side][character] ?? character).join("");
  return [written, folded, folded.normalize("NFD").replace(/[\u0300-\u036f]/g, "")];
}

// Whole words come before beginnings, and a closer spelling before a looser one.
function hits(typed, side) {
  const wanted = spellings(typed, side);
  const tests = [(own, at) => own === wanted[at], (own, at) => wanted[at] && own.startsWith(wanted[at])];
  return byFrequency
    .filter((point) => point.side === side)
    .map((point) => {
      const own = spellings(point.word, side);
      const order = tests.flatMap((test) => own.map(test)).findIndex(Boolean);
      return { point, order, isWhole: order < own.length };
    })
    .filter(({ order }) => order >= 0)
    .sort((a, b) => a.order - b.order)
    .slice(0, MOST_MATCHES);
}

function find() {
  const typed = search.value.trim();
  const found = [0, 1].flatMap((side) => (typed ? hits(typed, side) : [])).sort((a, b) => a.order - b.order);
  const whole = found.filter(({ isWhole }) => isWhole);
  show(...[found, whole.length ? whole : found].map((some) => some.map(({ point }) => point)));
  zoomTo(marked.length ? marked : points);
}

for (const [id, { data, layout }] of Object.entries(figures)) {
  Plotly.newPlot(id, data, layout, id === "map" ? MAP : CHART);
  // Plotly would take a swipe for a drag. Unless Pan is chosen, it scrolls, and a tap is a click.
  const figure = document.getElementById(id);
  const leaveToBrowser = (event) => figure.layout.dragmode === "pan" || event.stopPropagation();
  figure.addEventListener("touchstart", leaveToBrowser, { capture: true, passive: true });
}
map.on("plotly_relayout", (change) => {
  if ("annotations" in change) return;
  dropPopUps();
  drawLabels();
});
map.on("plotly_clickannotation", ({ index }) => pick(labelled[index].point));
map.on("plotly_click", ({ points: [dot] }) => pick(points.filter(({ side }) => side === dot.curveNumber)[dot.pointNumber]));
search.addEventListener("input", find);
find();
