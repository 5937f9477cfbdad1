// Decisions about cards. What is sent is what the screen shows.

import { inTurn, post } from "./actions.js";
import { card, draw, isOfAnother, onScreen, subject } from "./card.js";
import { $, confirmed, counted, h, isolated, named, percent, quoted, toast } from "./dom.js";
import { absorb, meaningOf, ticked } from "./queue.js";
import { Refusal } from "./server.js";
import { discard, draft } from "./tab.js";

const DONE = { accepted: "Accepted", rejected: "Rejected", deferred: "Set aside", waiting: "Reopened" };
const ASKED = { accepted: "Accept", rejected: "Reject", deferred: "Set aside" };
const TOO_SOON = 350; // Milliseconds after a card has come, in which nobody can have read it.

let deciding = false;

function decision(row, state) {
  const { translation, ...others } = onScreen(row);
  const isVerdict = ["accepted", "rejected"].includes(state);
  const isKept = isVerdict || (state === "deferred" && translation !== row.suggestion);
  const forms = isVerdict ? row.forms.map(([form]) => form) : undefined;
  return { word: row.word, state, ...others, translation: isKept && !isOfAnother(others.kind) ? translation : "", forms };
}

/** A second tap or key press is dropped: it would decide a word that nobody has read. */
async function record(rows, state) {
  if (deciding) return;
  $("choice").ariaBusy = deciding = true;
  const decisions = rows.map((row) => decision(row, state));
  let wait = 0;
  try {
    await inTurn(async () => {
      // A note that was saved meanwhile has raised the revision.
      const { words } = await post("entry", "decisions", decisions.map((each, at) => ({ ...each, revision: rows[at].revision })));
      for (const each of decisions) discard(subject(each.word), isOfAnother(each.kind) ? undefined : each);
      const [{ word, translation }] = words;
      const about = rows.length > 1 ? [counted(rows.length, "word")] : [named(word), ...(state === "accepted" && translation ? [" as ", ...quoted(translation)] : [])];
      toast([`${DONE[state]} `, ...about, ". Saved."]);
      document.activeElement.blur();
      wait = TOO_SOON;
      await absorb(words, true);
    });
  } finally {
    setTimeout(() => ($("choice").ariaBusy = deciding = false), wait);
  }
}

export function decide(state) {
  if (card && !(state === "waiting" && card.state === "waiting")) return record([card], state);
}

export async function decideTicked(state) {
  const rows = [...ticked.values()].filter((row) => state === "deferred" || meaningOf(row));
  if (ticked.size && !rows.length) throw new Refusal("Those words have no suggestion. Open them one by one.");
  const accepted = rows.filter((row) => row.state === "accepted").length;
  if (!rows.length) return;
  const question = `${ASKED[state]} ${counted(rows.length, "word")}?`;
  const warning = state === "accepted" ? "They will be exported as your own decisions, so read them first."
    : `You had accepted ${counted(accepted, "of them", "of them")}, which will no longer be exported.`;
  if ((state === "accepted" || accepted) && !(await confirmed(question, warning, `${ASKED[state]} all`, rows.map(summary)))) return;
  await record(rows, state);
}

function summary(row) {
  const forms = row.forms.map(([form]) => form).filter((form) => form !== row.word);
  const isSuggested = onScreen(row).translation === row.suggestion && row.state !== "accepted";
  return h("li", null,
    h("strong", null, isolated(row.word)),
    h("span", null, isolated(meaningOf(row)), " ", h("em.quiet", null, isolated(onScreen(row).part_of_speech))),
    h("span.quiet", null, isSuggested && row.confidence !== null && percent(row.confidence)),
    forms.length && h("small.quiet", { dir: "auto" }, forms.join(", ")),
  );
}

function saveNote() {
  const seen = card;
  return seen && inTurn(async () => {
    const { note } = draft(subject(seen.word));
    if (note === undefined) return;
    const { words } = await post("entry", "decisions", [{ word: seen.word, revision: seen.revision, note }]);
    // The card may have been opened again meanwhile.
    for (const each of [seen, card]) if (each?.word === seen.word) Object.assign(each, { revision: words[0].revision, note: words[0].note });
    discard(subject(seen.word), { note });
    toast(["Saved the note on ", named(seen.word), "."]);
    await absorb(words, false);
    if (card === seen) draw();
  });
}

$("decision").onsubmit = (event) => {
  event.preventDefault();
  if (document.activeElement === $("note")) $("note").blur();
  else decide("accepted");
};
$("note").onblur = saveNote;
for (const button of document.querySelectorAll("[data-decide]")) button.onclick = () => decide(button.dataset.decide);
for (const button of document.querySelectorAll("[data-bulk]")) button.onclick = () => decideTicked(button.dataset.bulk);
