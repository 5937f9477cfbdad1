// A word's sentences, and the count of each way in which they translate it.

import { $, address, bar, counted, fill, h, isolated, number, sentence, sureness } from "./dom.js";
import { get, languageName, newestOnly } from "./server.js";

const FORMS_SHOWN = 30;
const lookUp = newestOnly((values) => get("lookup", values));

export async function show(values) {
  if (!values.get("word")) return $("lookup-word").focus();
  const asked = Object.fromEntries(values);
  $("lookup-word").value = asked.word;
  const found = await lookUp(asked);
  if (!found) return;
  const { side } = found;
  $("lookup-side").value = side;
  $("found").hidden = false;
  fill($("found-word"), isolated(found.word));
  fill($("found-count"), `${found.capped ? "the first " : ""}${counted(found.uses, "use")} in your ${languageName(side)} texts`);
  const forms = found.forms.slice(0, FORMS_SHOWN).map(([text, count], at) => [at ? ", " : "Counted: ", isolated(text), ` (${number(count)})`]);
  const unshown = found.forms.length - forms.length;
  fill($("found-forms"), ...forms.flat(), unshown > 0 && ` and ${number(unshown)} more`, ". Put a word in quotation marks to find only that form.");
  $("found-forms").hidden = found.forms.length < 2;
  Object.assign($("found-review"), { hidden: side === 1, href: address("review", { word: found.word }) });
  const total = found.renderings.reduce((sum, [, count]) => sum + count, 0);
  fill($("renderings"), found.renderings.map(([text, count]) => rendering(text, count, total, asked)));
  $("renderings-panel").hidden = !total;
  const none = h("li.quiet", null, "There is no evidence for this word.");
  fill($("found-suggestions"), found.suggestions.length ? found.suggestions.map((each) => suggestion(each, side)) : none);
  const among = asked.rendering ? [" with ", isolated(asked.rendering)] : " with no clear match";
  fill($("concordance-title"), h("span", null, "Sentences", "rendering" in asked && among));
  fill($("concordance"), !found.sentences.length && h("li.quiet", null, "No sentence has it, in either language. Check the spelling."));
  append(found, asked, side);
}

function append(found, asked, side) {
  const sides = ({ source, target }) => (side ? [target, source] : [source, target]);
  $("concordance").append(...found.sentences.map((each) => sentence(sides(each), each.verse)));
  $("more-sentences").hidden = !found.more;
  $("more-sentences").onclick = async () => {
    const next = await lookUp({ ...asked, offset: $("concordance").children.length });
    if (next) append(next, asked, side);
  };
}

function rendering(text, count, total, { word, side = 0, rendering: chosen }) {
  const values = text === chosen ? { word, side } : { word, side, rendering: text };
  return h("button", { ariaPressed: text === chosen, onclick: () => (location.hash = address("lookup", values)) },
    text ? h("span", null, isolated(text)) : h("em.quiet", null, "No clear match"),
    h("span.quiet", null, number(count)),
    bar(count / total),
  );
}

function suggestion(each, side) {
  const href = address("lookup", { word: each.word, side: 1 - side });
  return h("li", null, h("a", { href }, isolated(each.word)), sureness(each));
}

$("lookup-form").onsubmit = (event) => {
  event.preventDefault();
  location.hash = address("lookup", { word: $("lookup-word").value.trim(), side: $("lookup-side").value });
};
