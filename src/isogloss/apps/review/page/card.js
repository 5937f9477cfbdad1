// The open word. It never changes by itself, so a key accepts what the eye has read.

import { $, address, counted, fill, h, isolated, sentence, sureness } from "./dom.js";
import { get, newestOnly } from "./server.js";

export const STATES = { waiting: "To review", accepted: "Accepted", rejected: "Rejected", deferred: "Later" };
const EXAMPLES = 4;

export let card = null;
const fetchCard = newestOnly(async (word) => (word === null ? {} : get("word", { word })));

export const badge = (state) => h(`span.badge.${state}`, null, STATES[state]);

/** Until the word is shown, `card` is null and nothing can be decided. */
export async function open(word) {
  card = null;
  $("card").ariaBusy = true;
  const found = await fetchCard(word);
  if (!found) return;
  $("card").hidden = word === null;
  $("no-card").hidden = word !== null;
  if (word === null) return;
  card = found;
  fill($("word"), isolated(card.word));
  fill($("word-state"), card.state !== "waiting" && badge(card.state));
  fill($("word-count"), card.count && `seen ${counted(card.count, "time")}`);
  $("translation").value = card.state === "accepted" ? card.translation : (card.suggestions[0]?.word ?? "");
  $("headword").value = card.headword;
  $("headword").placeholder = card.lexeme;
  $("note").value = card.note;
  $("reopen").hidden = card.state === "waiting";
  $("all-sentences").href = address("lookup", { word: card.word, side: 0 });
  const none = h("li.quiet", null, "There is no evidence for this word. Type its translation.");
  fill($("suggestions"), card.suggestions.length ? card.suggestions.map(suggestion) : none);
  fill($("forms"), card.forms.map(form));
  fill($("history"), card.history.map(change));
  $("forms-panel").hidden = !card.forms.length;
  $("history-panel").hidden = !card.history.length;
  showChoice();
  $("desk").scrollTop = 0;
  $("card").ariaBusy = false;
}

export function choose(place, asAnotherSense) {
  const word = card?.suggestions[place]?.word;
  if (!word) return;
  $("translation").value = asAnotherSense ? [...new Set([...senses(), word])].join("; ") : word;
  showChoice();
}

const senses = () => $("translation").value.split(/;(?![^([{]*[)\]}])/).map((sense) => sense.trim()).filter(Boolean);

/** The sentences that bear out the chosen translation come first. */
function showChoice() {
  const chosen = card.suggestions.map(({ word }) => senses().includes(word));
  $("suggestions").querySelectorAll("button").forEach((button, place) => (button.ariaPressed = chosen[place]));
  const supports = (example) => Number(chosen[example.suggestion] ?? false);
  const examples = [...card.examples].sort((a, b) => supports(b) - supports(a)).slice(0, EXAMPLES);
  const none = h("li.quiet", null, "No sentence of this project has it. Add texts under Project.");
  const shown = (each) => sentence([each.source, each.target], each.verse);
  fill($("examples"), examples.length ? examples.map(shown) : none);
  fill($("first-example"), examples.slice(0, 1).map(shown));
  $("all-sentences").hidden = !examples.length;
}

function suggestion(each, place) {
  const onclick = (event) => {
    choose(place, event.shiftKey);
    if (event.detail) event.currentTarget.blur(); // After the mouse, Enter accepts.
  };
  return h("li", null, h("button", { onclick },
    h("kbd", null, String(place + 1)),
    h("strong", null, isolated(each.word)),
    sureness(each),
    each.evidence.length && h("small", null, each.evidence.join(" · ")),
  ));
}

function form({ word, translation, listed }) {
  return h("a", { href: address("review", { word }), title: listed ? "A known word" : "A guess" },
    h("strong", null, isolated(word)), " ",
    h(listed ? "span" : "span.guess", null, isolated(translation), !listed && "?"),
  );
}

function change({ state, translation, note, made }) {
  const time = new Date(`${made.replace(" ", "T")}Z`);
  return h("li", null,
    h("span.quiet", null, time.toLocaleString([], { dateStyle: "medium", timeStyle: "short" })),
    ` ${STATES[state]} `, h("strong", null, isolated(translation)), note && " · ", isolated(note),
  );
}

$("translation").oninput = () => card && showChoice();
