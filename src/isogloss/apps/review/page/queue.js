// The list of words: filtered, searched, ticked and walked through.

import { whenChanged } from "./actions.js";
import { badge, card, isOfAnother, onScreen, open, STATES, subject, whenDrawn } from "./card.js";
import { $, address, counted, fill, h, isolated, named, number, percent, quoted } from "./dom.js";
import { follow, get, newestOnly, status } from "./server.js";
import { hasDraft, recall, remember } from "./tab.js";

const FILTERS = ["search", "order", "listed_kind", "min_confidence", "min_count"];
const MAX_TICKED = 1000;
const LOW = 15; // With fewer words than this ahead, more are fetched.

let rows = [];
let more = false;
let state = "waiting";
let current = null;
export const ticked = new Map();

const place = () => rows.findIndex((row) => row.word === current);
const belongs = (row) => row.state in STATES && (state === "noted" ? row.note : ["all", row.state].includes(state));
const filters = () => Object.fromEntries(FILTERS.map((id) => [id, $(id).value]));

/** What accepting the card would say of it. */
export function meaningOf(row) {
  const { kind, translation, headword } = onScreen(row);
  if (!isOfAnother(kind)) return translation;
  return `${kind === "form" ? "forms of" : "misspells"} ${headword || row.word}`;
}

const fetchRows = newestOnly(async (offset, least) => {
  const { listed_kind: kind, ...others } = filters();
  const found = { words: [], more: true };
  while (found.more && found.words.length < least) {
    const page = await get("words", { ...others, kind, state, offset: offset + found.words.length });
    found.words.push(...page.words);
    Object.assign(found, { more: page.more, entry: page.entry });
  }
  return found;
});

let isFirst = true;

export async function show(values) {
  $("review").classList.remove("listing");
  const kept = isFirst && recall("queue");
  isFirst = false;
  if (kept) {
    ({ state, current } = kept);
    for (const id of FILTERS) $(id).value = kept.filters[id];
    for (const row of kept.ticked) ticked.set(row.word, row);
  }
  if (values.has("word")) history.replaceState(null, "", "#review"); // A reload stays where one is.
  await reload(values.get("word") ?? current);
}

/** Lists the cards anew, and opens that of `word`, or else the first. Ticks stay if it is named. */
export async function reload(word = null) {
  $("words").ariaBusy = true;
  const found = await fetchRows(0, word === null ? 1 : Math.max(rows.length, 1));
  if (!found) return;
  ({ words: rows, more } = found);
  if (word === null) ticked.clear();
  for (const row of rows) if (ticked.has(row.word)) ticked.set(row.word, row);
  drawListed(found.entry);
  await select(word ?? rows[0]?.word ?? (found.entry?.listed ? $("search").value : null));
  $("words").ariaBusy = false;
}

function drawListed(entry) {
  const link = entry && h("a", { href: address("review", { word: entry.word }) }, named(entry.word));
  fill($("already-listed"), entry?.listed && [link, " is in your dictionary, as ", ...quoted(entry.senses.join("; ")), "."]);
}

/** What another tab has changed loses its tick, as nobody here has read it. */
whenChanged("entry", ({ words, stale = [] }) => {
  for (const word of stale) ticked.delete(word);
  return reload(words?.find((row) => row.state in STATES)?.word ?? current);
});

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
  if (isFirst || !isSettled() || rows.length > 200) return;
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
  if (more && rows.length - place() < LOW) extend();
}

/** The card's row shows what the card does. */
whenDrawn(() => {
  current = card.word;
  const { suggestion, confidence, revision, forms, state, translation, headword, kind, part_of_speech, note } = card;
  const row = rows[place()] ?? ticked.get(current);
  if (row) Object.assign(row, { suggestion, confidence, revision, forms, state, translation, headword, kind, part_of_speech, note });
  draw();
});

export function move(step) {
  const next = rows[Math.max(place() + step, 0)];
  if (next) select(next.word);
}

/** Takes in words as they now stand. With `onward`, the next word opens. */
export async function absorb(changed, onward) {
  const news = new Map(changed.map((row) => [row.word, row]));
  // A note must not bring back an older suggestion than the one in view.
  for (const row of onward ? [] : rows) if (news.has(row.word)) Object.assign(news.get(row.word), { suggestion: row.suggestion, confidence: row.confidence });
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
  remember("queue", { state, current, filters: filters(), ticked: [...ticked.values()] });
}

function item(row) {
  const onchange = () => tick(row.word);
  const onclick = () => {
    $("review").classList.remove("listing");
    select(row.word);
  };
  const sure = hasDraft(subject(row.word)) ? h("span.guess", null, "Not saved") : row.confidence !== null && percent(row.confidence);
  const forms = row.forms.length > 1 && `${number(row.forms.length)} forms · `;
  return h("li", { ariaCurrent: row.word === current || null },
    h("label", null, h("input", { type: "checkbox", ariaLabel: `Tick ${row.word}`, checked: ticked.has(row.word), onchange })),
    h("button", { onclick, tabIndex: -1 },
      h("strong", { dir: "auto" }, row.word),
      row.state === "waiting" || hasDraft(subject(row.word)) ? h("span", { title: "Confidence" }, sure) : badge(row.state),
      h("span.quiet", { dir: "auto" }, meaningOf(row) || "…"),
      h("span.quiet", { title: "Times seen" }, forms, row.count && `${number(row.count)}×`),
      row.note && h("span.note", null, "Note: ", isolated(row.note)),
    ),
  );
}

function nothingListed() {
  const isFiltered = $("search").value.trim() || $("listed_kind").value || +$("min_confidence").value || +$("min_count").value;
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
  fill($("learning"), learning?.busy && "Learning from your decisions…");
  $("useless").hidden = status.verdict?.useful ?? true;
  if (before.learning && learning && learning.rounds !== before.learning.rounds) relist();
});

$("search").oninput = () => reload();
for (const id of FILTERS.slice(1)) $(id).onchange = () => reload();
$("tick-all").onchange = tickAll;
$("more-words").onclick = extend;
$("show-list").onclick = () => $("review").classList.add("listing");
