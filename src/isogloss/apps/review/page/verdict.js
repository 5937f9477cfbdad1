// What training found out about its own suggestions.

import { $, counted, fill, h } from "./dom.js";
import { languageName, status } from "./server.js";

/** A code is only replaced where a language's name would stand: "it" and "no" are also words. */
function withNames(text) {
  const place = /(?<=^|from |into |translates |translating |of |more |For )[^\s:,.]+(?= into| text| was| well|[:,.])/g;
  return text.replace(place, (word) => (status.languages.includes(word) ? languageName(status.languages.indexOf(word)) : word));
}

export function drawVerdict(verdict) {
  if (!verdict) return;
  const { summary, advice, useful, score } = verdict;
  const figure = (share, text) => h("div.figure", null, h("strong", null, `${Math.round(share)}%`), text);
  fill($("verdict-summary"), withNames(summary)).className = useful ? "lead" : "notice bad";
  fill($("verdict-figures"), score && [
    figure(score.p_at_1, "had the dictionary’s translation first"),
    figure(score.p_at_5, "had it among the first five"),
  ]);
  fill($("verdict-test"), score && `Tested on ${counted(score.words, "word")} of your dictionary that were hidden from it. A good synonym counts as a miss.`);
  fill($("verdict-advice"), withNames(advice));
}

$("start-reviewing").onclick = () => (location.hash = "#review");
