// A card's forms, and its senses in the dictionary: moved out, joined, retired.

import { inTurn, post } from "./actions.js";
import { card, markAsFormOf, subject, whenDrawn } from "./card.js";
import { $, fill, h, isolated, named, number, toast } from "./dom.js";
import { reload } from "./queue.js";
import { get, newestOnly, Refusal } from "./server.js";
import { discard, draft, keep } from "./tab.js";

const FORMS_SHOWN = 14;
let unfolded = null;
const search = newestOnly((search) => get("words", { search, state: "all" }));
const seen = ({ word, revision }) => ({ word, revision });
const joining = (word) => `${subject(word)} joining`;

whenDrawn(() => {
  const shown = unfolded === card.word ? card.forms : card.forms.slice(0, FORMS_SHOWN);
  const rest = card.forms.length - shown.length;
  const unfold = ({ currentTarget }) => {
    unfolded = card.word;
    currentTarget.replaceWith(...card.forms.slice(FORMS_SHOWN).map(form));
  };
  fill($("forms"), shown.map(form), rest && h("button", { onclick: unfold }, `${number(rest)} more`));
  fill($("listed"), card.listed.map(sense));
  $("listed-panel").hidden = !card.listed.length;
  $("other-word").value = draft(joining(card.word)).word ?? "";
});

function form([word, count]) {
  const onclick = () => change("split", (own) => [seen(own), word], ["Moved ", named(word), " to a card of its own."]);
  return h("span.form", null, isolated(word), count && h("span.quiet", null, number(count)),
    (card.forms.length > 1 || word.toLowerCase() !== card.word.toLowerCase()) && h("button", { ariaLabel: `Move out ${word}`, title: "Not this word: move it out", onclick }, "×"));
}

function sense(text) {
  const isRetired = card.retired.includes(text);
  const retired = isRetired ? card.retired.filter((each) => each !== text) : [...card.retired, text];
  const done = [isRetired ? "Restored " : "Retired ", named(text), "."];
  const onclick = () => change("decisions", (own) => [{ ...seen(own), retired }], done);
  return h("li", null, h(isRetired ? "del" : "span", null, isolated(text)),
    h("button.small", { ariaLabel: `${isRetired ? "Restore" : "Retire"} ${text}`, onclick }, isRetired ? "Restore" : "Retire"));
}

let isChanging = false;

/** The second tap of two would land on the form that has moved into the first one's place. */
async function change(path, body, done) {
  const own = card;
  if (!own || isChanging) return;
  isChanging = true;
  try {
    const { words } = await inTurn(() => post("entry", path, body(own)));
    toast([...done, " Saved."]);
    document.activeElement.blur();
    await reload(words[0].word);
  } finally {
    setTimeout(() => (isChanging = false), 300);
  }
}

$("other-word").oninput = async ({ target }) => {
  if (card) keep(joining(card.word), { word: target.value || undefined });
  const found = target.value && (await search(target.value));
  if (found) fill($("other-words"), found.words.slice(0, 8).map((row) => h("option", { value: row.word }, row.translation || row.suggestion)));
};

$("join").onsubmit = async (event) => {
  event.preventDefault();
  const [own, word] = [card, $("other-word").value];
  const other = await get("word", { word });
  if (!own || card !== own) return;
  if (other.listed.length) markAsFormOf(other.word);
  else if (!other.queued && !other.revision && !other.examples.length) throw new Refusal(`Your texts do not have “${word}”.`);
  else await change("join", () => [seen(own), seen(other)], ["Joined ", named(other.word), " and ", named(own.word), "."]);
  discard(joining(own.word));
  $("other-word").value = "";
};
