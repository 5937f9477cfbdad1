// A pasted text, with a translation under each word.

import { $, address, fill, h, isolated, percent, save } from "./dom.js";
import { ask, newestOnly } from "./server.js";

const glossed = newestOnly((asked) => ask("POST", "gloss", asked));

/** Coming back from a decision shows its effect. */
export function show() {
  return $("glossed").hidden || !$("gloss-text").value ? $("gloss-text").focus() : update();
}

async function update() {
  const side = Number($("gloss-side").value);
  const found = await glossed({ text: $("gloss-text").value, side });
  if (!found) return;
  const lines = found.sentences.map((glosses) => h("p", { dir: "auto" }, glosses.map((each) => column(each, side))));
  fill($("interlinear"), lines.length ? lines : h("p.quiet", null, "That text holds no words."));
  $("glossed").hidden = $("save-gloss").hidden = false;
  $("save-gloss").onclick = () => save(new Blob([found.page], { type: "text/html" }), "glosses.html");
}

function column({ text, gloss, guessed, headword, confidence, alternatives, evidence, usual }, side) {
  const isOpen = guessed || gloss === null;
  const href = address((isOpen || usual) && !side ? "review" : "lookup", { word: text, side });
  const notes = [confidence !== null && `${percent(confidence)} sure`, ...evidence, alternatives.length && `or ${alternatives.join(", ")}`];
  return h("a", { href, title: notes.filter(Boolean).join("; ") },
    h("b", null, text),
    h(isOpen ? "bdi.guess" : "bdi", null, gloss, isOpen && "?"),
    headword && h("small.quiet", null, "< ", isolated(headword)),
    usual && h("small.guess", { dir: "ltr" }, "mostly ", isolated(usual)),
  );
}

$("gloss-form").onsubmit = (event) => {
  event.preventDefault();
  update();
};
