// Decisions. The page shows one as made only when the server has it on disk.

import { card } from "./card.js";
import { $, counted, fill, h, isolated, percent, toast } from "./dom.js";
import { absorb, reload, ticked } from "./queue.js";
import { ask, refreshStatus, setStatus, status } from "./server.js";

const DONE = { accepted: "Accepted", rejected: "Rejected", deferred: "Set aside", waiting: "Reopened" };

let turn = Promise.resolve();
let deciding = false;

/** Changes go one at a time, so that each knows the revision that the one before it left. */
function inTurn(change) {
  const result = turn.then(change).catch(async (error) => {
    if (error.conflict) await Promise.all([reload(card?.word), refreshStatus()]);
    throw error;
  });
  turn = result.catch(() => {});
  return result;
}

async function post(path, body) {
  const answer = await ask("POST", path, body);
  setStatus(answer.status);
  return answer.words;
}

const named = (words) => (words.length > 1 ? counted(words.length, "word") : h("strong", null, isolated(words[0].word)));

/** A second key press is dropped: it would decide a word that nobody has read. */
async function record(state, decisions) {
  if (deciding) return;
  deciding = true;
  try {
    await inTurn(async () => {
      const words = await post("decisions", decisions());
      const sense = words.length === 1 && state === "accepted" && [" as ‘", isolated(words[0].translation), "’"];
      toast([`${DONE[state]} `, named(words), ...(sense || []), ". Saved."]);
      document.activeElement.blur();
      await absorb(words, true);
    });
  } finally {
    deciding = false;
  }
}

export function decide(state) {
  if (!card || (state === "waiting" && card.state === "waiting")) return;
  const seen = card;
  const translation = ["accepted", "rejected"].includes(state) ? $("translation").value : "";
  const typed = { state, translation, headword: $("headword").value, note: $("note").value };
  record(state, () => [{ word: seen.word, revision: seen.revision, ...typed }]);
}

export async function decideTicked(state) {
  const meaning = (row) => (row.state === "accepted" ? row.translation : row.suggestion) ?? "";
  const rows = [...ticked.values()].filter((row) => state === "deferred" || meaning(row));
  if (ticked.size && !rows.length) toast("Those words have no suggestion yet. Open them one by one.", true);
  if (!rows.length || (state === "accepted" && !(await confirmed(rows, meaning)))) return;
  record(state, () => rows.map((row) => ({
    word: row.word,
    revision: row.revision,
    state,
    headword: row.headword,
    translation: state === "deferred" ? "" : meaning(row),
  })));
}

function confirmed(rows, meaning) {
  fill($("confirm-title"), `Accept ${counted(rows.length, "word")}?`);
  fill($("confirm-pairs"), rows.map((row) => h("li", null,
    h("strong", null, isolated(row.word)),
    h("span", null, isolated(meaning(row))),
    h("span.quiet", null, row.state !== "accepted" && row.confidence !== null && percent(row.confidence)),
  )));
  $("confirm").returnValue = "";
  $("confirm").showModal();
  return new Promise((resolve) => ($("confirm").onclose = () => resolve($("confirm").returnValue === "yes")));
}

export function undo() {
  inTurn(async () => {
    if (status.last_action === null) return;
    const words = await post("undo", status.last_action);
    toast(["Undid the change to ", named(words), "."]);
    await reload(words[0].word);
  });
}

function saveNote() {
  const [seen, note] = [card, $("note").value.trim().replace(/\s+/g, " ")];
  if (!seen) return;
  inTurn(async () => {
    if (note === seen.note) return;
    const words = await post("decisions", [{ word: seen.word, revision: seen.revision, note }]);
    Object.assign(seen, { revision: words[0].revision, note: words[0].note });
    toast(["Saved the note on ", named(words), "."]);
    await absorb(words, false);
  });
}

$("decision").onsubmit = (event) => {
  event.preventDefault();
  if (document.activeElement === $("note")) $("note").blur();
  else decide("accepted");
};
$("note").onblur = saveNote;
$("undo").onclick = undo;
for (const button of document.querySelectorAll("[data-decide]")) button.onclick = () => decide(button.dataset.decide);
for (const button of document.querySelectorAll("[data-bulk]")) button.onclick = () => decideTicked(button.dataset.bulk);
