// Texts: which one is open, which page of it, and its export.

import { $, counted, fill, h, number, toast } from "./dom.js";
import { upload } from "./files.js";
import { openPage, shown } from "./interlinear.js";
import { ask, download, get } from "./server.js";
import { discard, draft, keep, recall, remember } from "./tab.js";

export async function show(values, wanted = recall("text")?.key) {
  $("pasted").value = draft("pasted").text ?? "";
  const { texts } = await get("texts");
  const key = (texts.find((each) => each.key === wanted) ?? texts[0])?.key;
  fill($("text"), texts.map((each) => h("option", { value: each.key, selected: each.key === key }, each.name)));
  $("open-text").hidden = !key;
  $("new-text").open = !key || Boolean($("pasted").value);
  if (key) await go({ start: key === recall("text")?.key ? recall("text").start : 0 });
}

/** With `atEnd`, the page's last word is chosen. */
export async function go(where, atEnd = false) {
  if (!(await openPage({ key: $("text").value, ...where }, atEnd))) return;
  const { start, total, sentences } = shown;
  remember("text", { key: $("text").value, start });
  fill($("text-place"), `${number(start + 1)} to ${number(start + sentences.length)} of ${counted(total, "sentence")}`);
  $("earlier").disabled = !start;
  $("later").disabled = start + sentences.length >= total;
}

export function turnPage(step, atEnd = false) {
  if (!$(step < 0 ? "earlier" : "later").disabled) return go({ start: Math.max(shown.start + step * shown.page, 0) }, atEnd);
}

$("text").onchange = () => go({ start: 0 });
$("earlier").onclick = () => turnPage(-1);
$("later").onclick = () => turnPage(1);
$("go-to").onsubmit = async (event) => {
  event.preventDefault();
  await go({ wanted: $("wanted").value });
  $("wanted").blur();
};

$("pasted").oninput = () => keep("pasted", { text: $("pasted").value || undefined });
$("paste").onsubmit = async (event) => {
  event.preventDefault();
  const text = $("pasted").value;
  $("gloss-pasted").disabled = true;
  const { key } = await ask("POST", "texts", text).finally(() => ($("gloss-pasted").disabled = false));
  discard("pasted", { text });
  document.activeElement.blur();
  await show(null, key);
};

$("choose-text").onclick = () => $("chosen-text").click();
$("chosen-text").onchange = async ({ target }) => {
  const [key] = await upload([...target.files]).finally(() => (target.value = ""));
  await show(null, key);
  if ($("text").value !== key) await get("text", { key }); // Which says why it is no text.
  toast("Added the text to the project.");
};

$("save-text").onclick = async () => {
  const [kind, name] = [$("text-format").value, $("text").selectedOptions[0].text.replace(/\.[^ ]+$/, "")];
  toast("Glossing the whole text…");
  $("save-text").disabled = true;
  await download(`text/${kind}?${new URLSearchParams({ key: $("text").value })}`, `${name} glossed.${kind}`)
    .finally(() => ($("save-text").disabled = false));
};
