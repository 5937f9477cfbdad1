// Downloads of what was accepted.

import { $, counted, fill, save, toast } from "./dom.js";
import { follow, send, status } from "./server.js";

const buttons = document.querySelectorAll("[data-export]");

export function show() {
  const { accepted } = status.tally;
  fill($("export-count"), accepted ? `You have accepted ${counted(accepted, "word")}.` : "You have not accepted any word yet.");
  for (const button of buttons) button.disabled = !accepted;
}

follow(show);

for (const button of buttons) {
  button.onclick = async () => {
    const name = `${status.languages.join("-")}-new-entries.${button.dataset.export}`;
    const response = await send("GET", `export/${button.dataset.export}`);
    const listed = Number(response.headers.get("Already-Listed"));
    save(await response.blob(), name);
    const remark = ` Your lexicon already has ${counted(listed, "sense")} of these, where only your notes are added.`;
    toast(`Downloaded ${name}.${listed ? remark : ""}`);
  };
}
