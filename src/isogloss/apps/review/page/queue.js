// The list of words: filtered, searched, ticked and walked through.

import { badge, card, open, STATES } from "./card.js";
import { $, counted, fill, h, isolated, number, percent } from "./dom.js";
import { follow, get, newestOnly, status } from "./server.js";

const MAX_TICKED = 1000;
const LOW = 15; // With fewer words than this ahead, more are fetched.

let rows = [];
let more = false;
let state = "waiting";
let current = null;
export const ticked = new Map();

const place = () => rows.findIndex((row) => row.word === current);
const belongs = (row) => (state === "noted" ? row.note : state === "all" || state === row.state);

const fetchRows = newestOnly(async (offset, least) => {
  const filters = ["search", "order", "min_confidence", "min_count"].map((id) => [id, $(id).value]);
  const found = { words: [], more: true };
  while (found.more && found.words.length < least) {
    const page = await get("words", { ...Object.fromEntries(filters), state, offset: offset + found.words.length });
    found.words.push(...page.words);
    found.more = page.more;
  }
  return found;
});

export async function show(values) {
  $("review").classList.remove("listing");
  await reload(values.get("word") ?? current);
}

/** Lists the words anew, and opens `word`, or else the first. */
export async function reload(word = null) {
  $("words").ariaBusy = true;
  const found = await fetchRows(0, word === null ? 1 : Math.max(rows.length, 1));
  if (!found) return;
  ({ words: rows, more } = found);
  ticked.clear();
  await select(word ?? rows[0]?.word ?? null);
  $("words").ariaBusy = false;
}

async function extend() {
  const found = await fetchRows(rows.length, 1);
  if (!found) return;
  const listed = new Set(rows.map((row) => row.word));
  rows.push(...found.words.filter((row) => !listed.has(row.word)));
  more = found.more;
  draw();
}

/** Shows what was learned, but moves neither the open word nor any that is ticked. */
async function relist() {
  const isSettled = () => !ticked.size && $("words").ariaBusy !== "true";
  if (!isSettled() || rows.length > 200) return;
  const before = rows;
  const found = await fetchRows(0, Math.max(rows.length, 1));
  if (!found || rows !== before || !isSettled()) return;
  const at = place();
  rows = found.words.filter((row) => at < 0 || row.word !== current);
  if (at >= 0) rows.splice(at, 0, before[at]);
  more = found.more;
  draw();
}

async function select(word) {
  current = word;
  draw();
  $("words").children[place()]?.scrollIntoView({ block: "nearest" });
  await open(word);
  if (card) {
    current = card.word;
    const [best] = card.suggestions;
    const row = rows[place()];
    if (row && best && !best.listed) Object.assign(row, { suggestion: best.word, confidence: best.confidence });
    draw();
  }
  if (more && rows.length - place() < LOW) extend();
}

export function move(step) {
  const next = rows[Math.max(place() + step, 0)];
  if (next) select(next.word);
}

/** Takes in words as they now stand. With `onward`, the next word opens. */
export async function absorb(changed, onward) {
  const news = new Map(changed.map((row) => [row.word, row]));
  const at = place();
  const others = [...rows.slice(at + 1), ...rows.slice(0, Math.max(at, 0)).reverse()];
  const next = others.find((row) => !news.has(row.word));
  rows = rows.map((row) => news.get(row.word) ?? row).filter((row) => !news.has(row.word) || belongs(row));
  for (const [word, row] of news) {
    if (onward) ticked.delete(word);
    else if (ticked.has(word)) ticked.set(word, row);
  }
  if (onward && news.has(current)) await (next ? select(next.word) : reload());
  else draw();
}

export function tick(word = current) {
  const row = rows.find((each) => each.word === word);
  if (row && !ticked.delete(word) && ticked.size < MAX_TICKED) ticked.set(word, row);
  draw();
}

export function tickAll() {
  if (ticked.size) ticked.clear();
  else for (const row of rows.slice(0, MAX_TICKED)) ticked.set(row.word, row);
  draw();
}

function draw() {
  const focused = $("words").contains(document.activeElement) && document.activeElement.ariaLabel;
  fill($("words"), rows.map(item));
  [...$("words").querySelectorAll("input")].find((box) => box.ariaLabel === focused)?.focus();
  $("more-words").hidden = !more;
  $("no-words").hidden = rows.length > 0;
  if (!rows.length) fill($("no-words"), nothingListed());
  $("order").disabled = Boolean($("search").value.trim());
  $("bulk-actions").hidden = !ticked.size;
  $("tick-all").checked = ticked.size > 0;
  $("tick-all").indeterminate = ticked.size > 0 && ticked.size < rows.length;
  fill($("ticked"), ticked.size ? `${number(ticked.size)} ticked` : "Tick all shown");
  for (const chip of $("states").children) chip.ariaPressed = chip.value === state;
}

function item(row) {
  const onchange = () => tick(row.word);
  const onclick = () => {
    $("review").classList.remove("listing");
    select(row.word);
  };
  const sure = row.confidence !== null && percent(row.confidence);
  return h("li", { ariaCurrent: row.word === current || null },
    h("label", null, h("input", { type: "checkbox", ariaLabel: `Tick ${row.word}`, checked: ticked.has(row.word), onchange })),
    h("button", { onclick, tabIndex: -1 },
      h("strong", { dir: "auto" }, row.word),
      row.state === "waiting" ? h("span", { title: "Confidence" }, sure) : badge(row.state),
      h("span.quiet", { dir: "auto" }, row.translation || row.suggestion || "…"),
      h("span.quiet", { title: "Times seen" }, row.count && `${number(row.count)}×`),
      row.note && h("span.note", null, "Note: ", isolated(row.note)),
    ),
  );
}

function nothingListed() {
  const isFiltered = $("search").value.trim() || +$("min_confidence").value || +$("min_count").value;
  if (!isFiltered) return state === "waiting" ? "Every word has been reviewed." : "There are no words here yet.";
  const onclick = () => list("all");
  return ["No word matches.", state !== "all" && h("button.small", { onclick }, "Look among all words")];
}

function list(wanted) {
  state = wanted;
  reload();
}

const chips = Object.entries({ ...STATES, noted: "With notes", all: "All" });
fill($("states"), chips.map(([value, name]) =>
  h("button", { value, onclick: () => list(value) }, `${name} `, h("span.quiet")),
));

follow((before) => {
  const { tally, learning } = status;
  for (const chip of $("states").children) fill(chip.lastChild, chip.value in tally && number(tally[chip.value]));
  fill($("done"), `${counted(tally.accepted + tally.rejected, "word")} decided`);
  fill($("learning"), learning?.busy ? "Learning from your decisions…" : learning?.unranked && `${number(learning.unranked)} await suggestions`);
  $("useless").hidden = status.verdict?.useful ?? true;
  $("undo").disabled = status.last_action === null;
  if (before.learning && learning && learning.rounds !== before.learning.rounds) relist();
});

$("search").oninput = () => reload();
for (const id of ["order", "min_confidence", "min_count"]) $(id).onchange = () => reload();
$("tick-all").onchange = tickAll;
$("more-words").onclick = extend;
$("show-list").onclick = () => $("review").classList.add("listing");
