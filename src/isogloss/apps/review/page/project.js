// Choosing files, seeing what was read, and training.

import { $, counted, fail, fill, h, isolated, number, sentence, toast } from "./dom.js";
import { drawFiles, dropped, size, upload } from "./files.js";
import { ask, follow, get, languageName, Refusal, setStatus, status } from "./server.js";
import { drawVerdict } from "./verdict.js";

const ENGLISH_MODEL = "Xenova/all-MiniLM-L6-v2";
const MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";

let setup = null;
let shownCodes = null;
let modelSaved = null; // A click on Train may be what ends the typing of its name.

export async function show() {
  draw(await get("setup"));
}

function draw(next) {
  setup = next;
  const isOpening = ["open", "index"].includes(status.job?.kind) || status.demo;
  fill($("project-title"), status.ready ? "Project" : isOpening ? "Preparing your words" : "Start a project");
  fill($("folder"), setup.folder);
  if (status.languages && String(status.languages) !== shownCodes) {
    [$("source-code").value, $("target-code").value] = [0, 1].map(languageName);
    shownCodes = String(status.languages);
  }
  $("source-code").disabled = $("target-code").disabled = !setup.trains;
  const need = setup.trains
    ? "A translated text is enough, or a glossed one, or a dictionary with some text. The more you give, the better the suggestions."
    : "This project uses a space that is already trained. Texts give it example sentences, and a LIFT dictionary is what exports add to.";
  fill($("files-help"), `${need} A file may have up to ${size(setup.max_file_bytes)}.`);
  drawFiles(setup, changed);
  $("model").hidden = !setup.trains;
  fill($("model-label"), `Build on a pretrained model of ${languageName(1)}`);
  $("use-model").checked = Boolean(setup.pretrained);
  $("model-choice").hidden = !setup.pretrained;
  $("model-name").value = setup.pretrained;
  drawVerdict(status.verdict);
  fill($("work-title"), setup.trains ? "Check and train" : "Read the texts");
  fill($("train"), !setup.trains ? "Read the texts" : status.ready ? "Train again" : "Train");
  $("read").hidden = !setup.trains;
  $("read").className = setup.reading ? "" : "primary";
  $("train").className = setup.reading || !setup.trains ? "primary" : "";
  fill($("reading"), setup.reading && whatWasRead(setup.reading)).hidden = !setup.reading;
  drawJob();
}

function changed(next) {
  status.job = null;
  draw(next);
}

function whatWasRead({ corpora, dictionaries, sentence_pairs: pairs, samples, estimate }) {
  const list = (items) => items.flatMap((item, place) => [place && ", ", item].flat());
  const figure = (title, value, ...rest) => h("div.figure", null, title, h("strong", null, value), ...rest);
  const texts = status.languages.map((code, side) => corpora[code]?.tokens && figure(
    `Text in ${languageName(side)}`, counted(corpora[code].tokens, "word"),
    `${number(corpora[code].types)} different. The commonest: `, list(corpora[code].commonest.map(isolated)),
  ));
  const lexicons = dictionaries.map((each) => figure(
    isolated(each.name), counted(each.pairs, "pair"),
    `${number(each.usable_pairs)} occur in the texts`, each.examples.length && ", such as ",
    list(each.examples.slice(0, 3).map(([word, gloss]) => [isolated(word), " ‘", isolated(gloss), "’"])),
  ));
  const minutes = Math.round(estimate.seconds / 60);
  return [
    h("div.tiles", null, texts, lexicons, pairs && figure("Translated text", counted(pairs, "pair"), "of sentences or verses")),
    pairs && h("div", null, h("h3", null, "Check that these say the same thing"),
      h("ul.sentences", null, samples.map((sides) => sentence(sides.map((text) => [text]))))),
    h("p.quiet", null, `Training should take ${minutes > 1 ? `about ${minutes} minutes` : "a minute or so"}.`, status.ready && " Your decisions are kept."),
  ];
}

function drawJob() {
  const { running = false, steps = [], warnings = [], error = "", stopped = false, kind } = status.job ?? {};
  $("inputs").disabled = $("read").disabled = $("train").disabled = running;
  $("inputs").hidden = running && kind !== "read";
  $("verdict").hidden = running || !status.verdict;
  const unfinished = setup?.unfinished && "The last training did not finish. Train again, and it goes on from where it stopped.";
  fill($("outdated"), unfinished || (setup?.renamed && "The languages have new names. Train again to use them everywhere."));
  $("outdated").hidden = running || Boolean(error) || !$("outdated").textContent;
  $("reading").hidden = running || !setup?.reading;
  Object.assign($("stop"), { hidden: !running, disabled: stopped, textContent: stopped ? "Stopping…" : "Stop" });
  fill($("warnings"), warnings.map((text) => h("li", null, text))).hidden = running || !warnings.length;
  if ($("job-error").textContent !== error) fill($("job-error"), error).hidden = !error;
  const isBetween = steps.every((each) => each.finished);
  fill($("steps"), running && [...steps.slice(-6), ...(isBetween ? [{ name: "Working" }] : [])].map(step)).hidden = !running;
}

function step({ name, done, total, finished }) {
  const share = finished ? 1 : total ? Math.min(done / total, 1) : null;
  const meter = h("progress", { ariaLabel: name, ...(share !== null && { value: share }) });
  return h(finished ? "li.quiet" : "li", null, h("span", null, name), meter,
    h("span", null, finished ? "Done" : share !== null && `${Math.floor(100 * share)}%`));
}

async function nameLanguages() {
  const typed = [$("source-code").value.trim(), $("target-code").value.trim()];
  if (!typed.every(Boolean)) throw new Refusal("Name the two languages first, such as Wolof and English.");
  const codes = typed.map((name, side) => (status.languages && name === languageName(side) ? status.languages[side] : name));
  if (String(codes) === String(status.languages)) return;
  const next = await ask("PUT", "languages", codes);
  setStatus(await get("status"));
  changed(next);
}

async function start(kind) {
  if (kind !== "stop") await nameLanguages().then(() => modelSaved);
  if (kind === "train") location.hash = "#project"; // So that the verdict is seen before the words.
  const next = await ask("POST", `jobs/${kind}`);
  status.job = { running: true };
  setStatus(next);
}

follow(async (before) => {
  drawJob();
  const { job } = status;
  if (!before.job?.running || !job || job.running || job.kind === "proofread") return;
  await show();
  if (job.kind === "read" || job.error || job.stopped) return $("work").scrollIntoView({ behavior: "smooth" });
  toast(`${counted(status.tally.waiting, "word is", "words are")} ready to review.`);
  if (job.kind === "train" && !status.demo && status.verdict) $("project").scrollIntoView();
  else if (location.hash === "#project") location.hash = "#review";
});

function buildOn(model) {
  modelSaved = ask("PUT", "pretrained", model).then(changed, (error) => fail(error.message));
}

$("use-model").onchange = ({ target }) => {
  const isEnglish = /^(eng?(-|$)|english)/i.test($("target-code").value.trim());
  buildOn(!target.checked ? "" : isEnglish ? ENGLISH_MODEL : MULTILINGUAL_MODEL);
};
$("model-name").onchange = ({ target }) => buildOn(target.value);

async function add(files) {
  await nameLanguages();
  const keys = await upload(files, setup.max_file_bytes).catch((error) => show().then(() => Promise.reject(error)));
  $("files").ariaBusy = true;
  toast("Looking at the files…");
  changed(await get("setup").finally(() => ($("files").ariaBusy = false)));
  toast(`Added ${counted(keys.length, "file")}.`);
}

for (const kind of ["files", "folder"]) {
  $(`choose-${kind}`).onclick = () => $(`chosen-${kind}`).click();
  $(`chosen-${kind}`).onchange = ({ target }) => add([...target.files]).finally(() => (target.value = ""));
}
$("project").ondragover = $("project").ondragleave = $("project").ondrop = async (event) => {
  event.preventDefault();
  $("drop").classList.toggle("over", event.type === "dragover");
  if (event.type === "drop") await add(await dropped(event.dataTransfer));
};

for (const kind of ["read", "train", "stop"]) $(kind).onclick = () => start(kind);
for (const id of ["source-code", "target-code"]) {
  $(id).onchange = () => $("source-code").value && $("target-code").value && nameLanguages();
}
