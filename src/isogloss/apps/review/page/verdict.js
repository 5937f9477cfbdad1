// What training found out about its own suggestions.

import { $, counted, fill, h } from "./dom.js";

export function drawVerdict(verdict) {
  if (!verdict) return;
  const { summary, advice, useful, score } = verdict;
  const figure = (share, text) => h("div.figure", null, h("strong", null, `${Math.round(share)}%`), text);
  fill($("verdict-summary"), summary).className = useful ? "lead" : "notice bad";
  fill($("verdict-figures"), score && [
    figure(score.p_at_1, "had the dictionary’s translation first"),
    figure(score.p_at_5, "had it among the first five"),
  ]);
  fill($("verdict-test"), score && `Tested on ${counted(score.words, "word")} of your dictionary that were hidden from it. A good synonym counts as a miss.`);
  fill($("verdict-advice"), advice);
}

$("start-reviewing").onclick = () => (location.hash = "#review");
