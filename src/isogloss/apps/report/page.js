"use strict";

const { figures, points } = JSON.parse(document.getElementById("contents").textContent);
const map = document.getElementById("map");
const search = document.getElementById("search");
const matches = document.getElementById("matches");
const colours = figures.map.layout.colorway;
const byFrequency = [...points].sort((a, b) => a.rank - b.rank);
const MOST_LABELS = 120;
const CONFIG = {
  responsive: true,
  displaylogo: false,
  doubleClick: "autosize",
  modeBarButtons: [["zoom2d", "pan2d", "autoScale2d", "toImage"]],
};

let marked = [];

// Plotly reads tags in labels.
const escaped = (text) => text.replace(/&/g, "&amp;").replace(/</g, "&lt;").replace(/>/g, "&gt;");
const folded = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

// Label the words in view, frequent ones first, leaving out any that would overlap.
// A source word's label stands above its dot, and a target word's below.
function drawLabels() {
  const [[left, right], [bottom, top]] = [map.layout.xaxis.range, map.layout.yaxis.range];
  const taken = [];
  const annotations = [];
  for (const point of new Set([...marked, ...byFrequency])) {
    const isMarked = marked.includes(point);
    const shift = point.side ? -11 : 11;
    const half = 4.2 * point.word.length + 4;
    const x = ((point.x - left) / (right - left)) * map.clientWidth;
    const y = ((point.y - bottom) / (top - bottom)) * map.clientHeight + shift;
    if (x < half || x > map.clientWidth - half || y < 8 || y > map.clientHeight - 8) continue;
    const overlaps = (other) => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < 18;
    if (!isMarked && taken.some(overlaps)) continue;
    taken.push({ x, y, half });
    annotations.push({
      x: point.x,
      y: point.y,
      yshift: shift,
      text: escaped(point.word),
      showarrow: false,
      font: { color: colours[point.side] },
      bgcolor: isMarked ? "#ffe58a" : "rgba(255,255,255,0.7)",
      borderpad: 0,
    });
    if (annotations.length === MOST_LABELS) break;
  }
  Plotly.relayout(map, { annotations });
}

function zoomTo(shown) {
  const view = {};
  for (const axis of ["x", "y"]) {
    const span = (some) => [Math.min, Math.max].map((end) => end(...some.map((point) => point[axis])));
    const [[low, high], [first, last]] = [span(points), span(shown)];
    const margin = (high - low) * (shown === points ? 0.04 : 0.1) || 1;
    view[`${axis}axis.range`] = [first - margin, last + margin];
  }
  return Plotly.relayout(map, view);
}

function find() {
  const typed = folded(search.value.trim());
  const starting = typed ? byFrequency.filter((point) => folded(point.word).startsWith(typed)) : [];
  const whole = starting.filter((point) => folded(point.word) === typed);
  const found = (whole.length ? whole : starting).slice(0, 4);
  const translates = (point) => found.some((own) => own.side !== point.side && own.nearest[0] === point.word);
  marked = [...found, ...points.filter(translates)];
  const answers = found.map((point) => `${point.word} → ${point.nearest.join(", ")}`);
  matches.textContent = answers.join(" · ") || (typed && "Not on the map. isogloss translate takes any word.");
  zoomTo(found.length ? marked : points);
}

for (const [id, { data, layout }] of Object.entries(figures)) {
  Plotly.newPlot(id, data, layout, CONFIG);
}
map.on("plotly_relayout", (change) => "annotations" in change || drawLabels());
search.addEventListener("input", find);
find();
