// The open card. It never changes by itself, so a key accepts what the eye has read.

import { $, address, counted, fill, h, isolated, quoted, sentence, setValue, sureness } from "./dom.js";
import { get, newestOnly, status } from "./server.js";
import { discard, draft, hasDraft, keep } from "./tab.js";

export const STATES = { waiting: "To review", accepted: "Accepted", rejected: "Rejected", deferred: "Later" };
export const FIELDS = ["translation", "headword", "kind", "part_of_speech", "note"];
const HEADWORD = { form: "A form of", misspelling: "Right spelling" };
const EXAMPLES = 4;
const PROPER = /^(proper|n\.?pr|propn|name)/i;

export let card = null;
let wanted = null; // The boxes belong to this word, even before its card has come.
const listeners = [];
const fetchCard = newestOnly(async (word) => (word === null ? {} : get("word", { word })));
const fetchEntry = newestOnly((word) => get("entry", { word }));

export const badge = (state) => h(`span.badge.${state}`, null, STATES[state]);
export const subject = (word) => `word ${word}`;
export const isOfAnother = (kind) => kind in HEADWORD;

/** `listener` is called whenever the card, or what is typed on it, is drawn anew. */
export const whenDrawn = (listener) => listeners.push(listener);

/** What a card's boxes hold before any typing. Its row in the list shows the same. */
function offered(row) {
  const isOwn = row.state === "accepted" || (row.state === "deferred" && row.translation);
  const { headword, kind, part_of_speech, note } = row;
  const translation = isOwn ? row.translation : (row.suggestion ?? "");
  return { translation, headword: headword || (row.filed_under ?? ""), kind, part_of_speech, note };
}

export const onScreen = (row) => ({ ...offered(row), ...draft(subject(row.word)) });

/** Until the card is shown, `card` is null and nothing can be decided. */
export async function open(word) {
  const isAnother = word !== wanted;
  [card, wanted] = [null, word];
  $("card").ariaBusy = true;
  if (isAnother) {
    fill($("word"), isolated(word));
    setBoxes({ translation: "", headword: "", part_of_speech: "", note: "", ...draft(subject(word)) });
  }
  const found = await fetchCard(word);
  if (!found) return;
  $("card").hidden = word === null;
  $("no-card").hidden = word !== null;
  if (word === null) return;
  const [best] = found.suggestions;
  card = found.guessed_kind === "form" ? found : { ...found, suggestion: best?.word, confidence: best?.confidence ?? null };
  if ((wanted = card.word) !== word) {
    keep(subject(wanted), draft(subject(word)));
    discard(subject(word));
  }
  draw();
  if (isAnother) $("desk").scrollTop = 0;
  $("card").ariaBusy = false;
}

function setBoxes(values) {
  for (const id of FIELDS) if (id in values) setValue($(id), values[id]);
}

export function draw() {
  fill($("word"), isolated(card.word));
  fill($("word-state"), card.state !== "waiting" && badge(card.state));
  const forms = card.forms.length > 1 && ` in ${counted(card.forms.length, "form")}`;
  fill($("word-count"), card.count && [`seen ${counted(card.count, "time")}`, forms]);
  $("headword").placeholder = card.word;
  $("reopen").hidden = card.state === "waiting";
  $("all-sentences").href = address("lookup", { word: card.word, side: 0 });
  const none = h("li.quiet", null, "There is no evidence for this word. Type its translation.");
  fill($("suggestions"), card.suggestions.length ? card.suggestions.map(suggestion) : none);
  fill($("history"), card.history.map(change));
  $("history-panel").hidden = !card.history.length;
  fill($("parts"), status.parts_of_speech.map((value) => h("option", { value })));
  setBoxes(onScreen(card));
  drawTyped();
}

function type(fields) {
  const same = (id) => card && fields[id] === offered(card)[id];
  keep(subject(wanted), Object.fromEntries(Object.keys(fields).map((id) => [id, same(id) ? undefined : fields[id]])));
  setBoxes(fields);
  if (card) drawTyped();
}

export function choose(place, asAnotherSense) {
  const word = card?.suggestions[place]?.word;
  if (word && !isOfAnother($("kind").value)) type({ translation: asAnotherSense ? [...new Set([...senses(), word])].join("; ") : word });
}

export const markAsFormOf = (headword) => type({ kind: "form", headword });

const senses = () => $("translation").value.split(/;(?![^([{]*[)\]}])/).map((sense) => sense.trim()).filter(Boolean);

/** The sentences that bear out the chosen translation come first. */
function drawTyped() {
  const { kind, part_of_speech, headword } = onScreen(card);
  const chosen = card.suggestions.map(({ word }) => senses().includes(word));
  $("suggestions").querySelectorAll("button").forEach((button, place) => (button.ariaPressed = chosen[place]));
  const supports = (example) => Number(chosen[example.suggestion] ?? false);
  const examples = [...card.examples].sort((a, b) => supports(b) - supports(a)).slice(0, EXAMPLES);
  const none = h("li.quiet", null, "No sentence of this project has it. Add texts under Project.");
  const shown = (each) => sentence([each.source, each.target], each.verse);
  fill($("examples"), examples.length ? examples.map(shown) : none);
  fill($("first-example"), examples.slice(0, 1).map(shown));
  $("all-sentences").hidden = !examples.length;
  fill($("word-part"), !isOfAnother(kind) && isolated(part_of_speech));
  fill($("headword-label"), HEADWORD[kind] ?? "Headword");
  $("card").classList.toggle("of-another", isOfAnother(kind));
  if (isOfAnother(kind)) drawMeant(kind, headword.trim() || card.word);
  $("unsaved").hidden = !hasDraft(subject(card.word));
  const saved = [card.state !== "waiting" && card.translation, card.note].filter(Boolean);
  fill($("saved-as"), saved.length && ["Saved so far: ", ...saved.flatMap((text) => [...quoted(text), " "])]);
  for (const listener of listeners) listener();
}

async function drawMeant(kind, word) {
  const found = await fetchEntry(word);
  const other = kind === "form" ? "Type the headword of an entry that is listed or accepted." : "Type the word that was meant. A misspelling is never exported.";
  if (found) fill($("meant"), found.entry ? [h("strong", null, isolated(found.entry.word)), " ", ...quoted(found.entry.senses.join("; "))] : other);
}

function suggestion(each, place) {
  const onclick = (event) => choose(place, event.shiftKey);
  return h("li", null, h("button", { onclick },
    h("kbd", null, String(place + 1)),
    h("strong", null, isolated(each.word)),
    sureness(each),
    each.evidence.length && h("small", null, each.evidence.join(" · ")),
  ));
}

function change({ state, translation, note, made }) {
  const time = new Date(`${made.replace(" ", "T")}Z`);
  return h("li", null,
    h("span.quiet", null, time.toLocaleString([], { dateStyle: "medium", timeStyle: "short" })),
    ` ${STATES[state] ?? "Joined to another"} `, h("strong", null, isolated(translation)), note && " · ", isolated(note),
  );
}

for (const id of FIELDS) $(id).oninput = () => type({ [id]: $(id).value });
$("kind").onchange = () => {
  if ($("kind").value === "name") type({ part_of_speech: status.parts_of_speech.find((each) => PROPER.test(each)) ?? "proper noun" });
};
$("discard").onpointerdown = (event) => event.preventDefault(); // Or leaving the note would save it.
$("discard").onclick = () => {
  discard(subject(wanted));
  if (card) draw();
};
