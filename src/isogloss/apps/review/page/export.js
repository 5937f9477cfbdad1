// Downloads of what was accepted.

import { $, counted, fill, h, named, quoted } from "./dom.js";
import { download, follow, get, status } from "./server.js";

const buttons = document.querySelectorAll("[data-export]");

export async function show() {
  const { retired } = await get("retired");
  fill($("retired"), retired.map(([word, sense]) => h("li", null, named(word), " ", quoted(sense)))).parentElement.hidden = !retired.length;
}

follow(() => {
  const { accepted } = status.tally;
  fill($("export-count"), accepted ? `You have accepted ${counted(accepted, "word")}.` : "You have not accepted any word yet.");
  for (const button of buttons) button.disabled = !accepted;
});

for (const button of buttons) {
  button.onclick = () => download(`export/${button.dataset.export}`, `${status.languages.join("-")}-new-entries.${button.dataset.export}`, ({ headers }) => {
    const listed = Number(headers.get("Already-Listed"));
    return listed ? ` Your lexicon already has ${counted(listed, "sense")} of these, where only your notes are added.` : "";
  });
}
