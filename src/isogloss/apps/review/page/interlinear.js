// A page of glossed sentences, in which one word at a time is approved or corrected.

import { inTurn, post, whenChanged } from "./actions.js";
import { $, address, counted, fill, h, isolated, named, percent, setValue, toast } from "./dom.js";
import { bind, editing } from "./keys.js";
import { get, newestOnly } from "./server.js";
import { discard, draft, hasDraft, keep } from "./tab.js";
import { turnPage } from "./texts.js";

const BOXES = { morphemes: "morphemes", gloss: "gloss", part_of_speech: "category" };
const PAUSE = 700;
const TOO_SOON = 250; // Milliseconds after a word is chosen, in which nobody can have read it.

export let shown = null;
let key = null;
let words = []; // Each with its sentence and its place there.
let at = 0;
let isSaving = false;
let pause = null;

const fetchPage = newestOnly((values) => get("text", values));
const subject = ({ sentence, place }) => `gloss ${place} ${sentence.line}`;
const isOpen = (word) => word.state !== "approved";

/** Returns whether the page came, and is still the one that is wanted. */
export async function openPage(values, atEnd) {
  $("interlinear").ariaBusy = true;
  const found = await fetchPage(values).catch((error) => {
    if (values.key !== key) take({ sentences: [] });
    $("interlinear").ariaBusy = false;
    throw error;
  });
  if (!found) return false;
  const isSame = values.key === key && found.start === shown.start;
  key = values.key;
  take(found);
  select(isSame ? at : atEnd ? words.length - 1 : Math.max(words.findIndex(isOpen), 0));
  $("interlinear").ariaBusy = false;
  return true;
}

function take(page) {
  shown = page;
  words = [];
  fill($("interlinear"), page.sentences.map((sentence) => {
    const columns = sentence.words.map((word, place) => {
      if (word.state === "punctuation") return h("span", null, word.text);
      words.push(Object.assign(word, { sentence, place }));
      return (word.element = column(word));
    });
    return h("li", null, h("cite", null, sentence.reference || String(sentence.number + 1)),
      h("p.words", { dir: "auto" }, columns),
      sentence.translation && h("p.quiet", { dir: "auto" }, sentence.translation),
      sentence.fault && h("p.notice", null, sentence.fault));
  }));
  $("editor").hidden = !words.length;
}

function replace(sentences) {
  shown.sentences = shown.sentences.map((own) => sentences.find(({ number }) => number === own.number) ?? own);
  take(shown);
  select(at, false);
}

/** The sentence in which one is stays as it was read. */
async function reglossOthers() {
  const before = shown;
  const { sentences } = await get("text", { key, start: shown.start });
  const isOther = ({ number, revision }) => number !== words[at].sentence.number && revision === shown.sentences[number - shown.start].revision;
  if (shown === before) replace(sentences.filter(isOther));
}

function column(word) {
  const isCut = word.parse?.[0].length > 1;
  return h(`button.${word.state}`, { tabIndex: -1, onclick: () => select(words.indexOf(word)) },
    h("strong", null, word.text),
    h("span.quiet", null, isCut ? word.morphemes : "\u00a0"),
    h("bdi", null, word.gloss, ["guess", "unknown"].includes(word.state) && "?"),
    hasDraft(subject(word)) && h("small.guess", null, "Not saved"),
  );
}

function select(place, scroll = true) {
  words[at]?.element.removeAttribute("aria-current");
  const word = words[(at = Math.max(Math.min(place, words.length - 1), 0))];
  if (!word) return;
  word.element.ariaCurrent = true;
  if (scroll) word.element.scrollIntoView({ block: "nearest" });
  for (const [field, id] of Object.entries(BOXES)) setValue($(id), draft(subject(word))[field] ?? word[field]);
  const states = { approved: "approved", known: "as you gave it elsewhere", unknown: "unknown", guess: "a guess" };
  const sure = word.state === "guess" && word.confidence !== null && `, ${percent(word.confidence)} sure`;
  fill($("editing"), h("a", { href: address("review", { word: word.word }) }, named(word.word)), " ", h("span.quiet", null, states[word.state], sure));
  fill($("alternatives"), word.alternatives.map((text, place) => h("button", { type: "button", onclick: () => choose(place) }, h("kbd", null, String(place + 1)), " ", isolated(text))));
  $("discard-gloss").hidden = !hasDraft(subject(word));
}

function type() {
  const word = words[at];
  keep(subject(word), Object.fromEntries(Object.entries(BOXES).map(([field, id]) => [field, $(id).value === word[field] ? undefined : $(id).value])));
  redraw(word);
}

function redraw(word) {
  word.element.replaceWith((word.element = Object.assign(column(word), { ariaCurrent: true })));
  $("discard-gloss").hidden = !hasDraft(subject(word));
}

/** A gloss in other parts than the word was cut into needs other morphemes. */
function choose(place) {
  const [word, parts] = [words[at], (text) => text.split(/[-=]/).length];
  const gloss = word?.alternatives[place];
  if (!gloss) return;
  $("gloss").value = gloss;
  $("morphemes").value = parts(gloss) === parts(word.morphemes) ? word.morphemes : word.word;
  type();
}

/** What is approved is what was shown, or what was typed in its place. */
function analysis(word) {
  const { morphemes, gloss, part_of_speech } = { ...word, ...draft(subject(word)) };
  return { place: word.place, ...(hasDraft(subject(word)) ? { typed: { morphemes, gloss, part_of_speech } } : { parse: word.parse }) };
}

async function approve(isWhole) {
  const word = words[at];
  if (!word || isSaving || $("interlinear").ariaBusy === "true") return;
  const isNew = (each) => hasDraft(subject(each)) || (isOpen(each) && (each.parse || !isWhole));
  const chosen = (isWhole ? words.filter(({ sentence }) => sentence === word.sentence) : [word]).filter(isNew);
  const { number, line, revision } = word.sentence;
  $("editor").ariaBusy = isSaving = true;
  try {
    if (chosen.length) {
      const [typed, before] = [chosen.map((each) => draft(subject(each))), shown];
      const { sentence } = await inTurn(() => post("sentence", "glosses", { key, number, line, revision, analyses: chosen.map(analysis) }));
      chosen.forEach((each, place) => discard(subject(each), typed[place]));
      toast(["Saved ", chosen.length > 1 ? counted(chosen.length, "word") : named(chosen[0].word), "."]);
      if (shown !== before) return;
      const hasMoved = words[at] !== word;
      replace([sentence]);
      if (hasMoved) return;
      // The other sentences follow in a pause, or before the next of them is entered.
      clearTimeout(pause);
      if (words.some((each, place) => each.sentence === sentence && isOpen(each) && (isWhole || place > at))) pause = setTimeout(reglossOthers, PAUSE);
      else await reglossOthers();
    }
    document.activeElement.blur();
    const next = words.findIndex((each, place) => isOpen(each) && (isWhole ? each.sentence.number >= number : place > at));
    select(next < 0 ? at : next);
    if (next < 0) await turnPage(1);
  } finally {
    setTimeout(() => ($("editor").ariaBusy = isSaving = false), TOO_SOON);
  }
}

const move = (step) => (words[at + step] ? select(at + step) : turnPage(step, step < 0));
const forwards = () => (words[at]?.element.matches(":dir(rtl)") ? -1 : 1);

function moveBySentence(step) {
  const next = words.findIndex(({ sentence }) => sentence.number === words[at].sentence.number + step);
  return next < 0 ? turnPage(step, step < 0) : select(next);
}

whenChanged("sentence", () => key && openPage({ key, start: shown.start }));

bind("texts", {
  ...Object.fromEntries([1, 2, 3, 4].map((key) => [key, () => choose(key - 1)])),
  arrowright: () => move(forwards()),
  arrowleft: () => move(-forwards()),
  arrowdown: () => moveBySentence(1),
  arrowup: () => moveBySentence(-1),
  j: () => move(1),
  k: () => move(-1),
  enter: approve,
  a: approve,
  e: editing("gloss"),
  m: editing("morphemes"),
  p: editing("category"),
  "/": editing("wanted"),
});

for (const id of Object.values(BOXES)) $(id).oninput = type;
$("editor").onsubmit = (event) => {
  event.preventDefault();
  approve(false);
};
$("approve-sentence").onclick = () => approve(true);
$("discard-gloss").onclick = () => {
  discard(subject(words[at]));
  redraw(words[at]);
  select(at);
};
