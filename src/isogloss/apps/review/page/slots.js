// The boxes into which files are put.

import { counted, h, isolated, toast } from "./dom.js";
import { ask, languageName, Refusal } from "./server.js";

const ENCODINGS = { "utf-8": "UTF-8 (usual)", "utf-16": "UTF-16", cp1252: "Windows Western", cp1251: "Windows Cyrillic", cp1256: "Windows Arabic" };
const FOLDERS = ["source_side", "target_side", "source_text", "target_text"];
const opened = new Set();

export const size = (bytes) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${+(bytes / 1e6).toFixed(1)} MB`);

/** `changed` is given the new setup after each change. */
export function slots(setup, changed) {
  const [source, target] = [0, 1].map(languageName);
  const group = (title, help, boxes) => [
    h("h3", null, title),
    h("p.quiet", null, help),
    h("div.tiles", null, Object.entries(boxes).map(([kind, name]) => slot(kind, name, setup, changed))),
  ];
  return [
    group("Dictionary", "A LIFT export from FLEx or WeSay, a Toolbox file, or a spreadsheet with a word and its translation in each row.",
      { dictionary: `Words of ${source}, with glosses` }),
    group("Translated text", "The same text in both languages: Paratext or USFM books, or a sentence a line. One file with both can be a spreadsheet, TMX, FLEx text, ELAN, or a lexicon that has example sentences.",
      { source_side: `In ${source}`, target_side: `Its translation in ${target}`, both_sides: "Or both in one file" }),
    group("Other text", "Anything else that has been written. It needs no translation.",
      { source_text: `More text in ${source}`, target_text: `More text in ${target}` }),
  ].flat();
}

function slot(kind, name, setup, changed) {
  const { files } = setup.kinds[kind];
  const change = async (method, values, body) => changed(await ask(method, `files/${kind}?${new URLSearchParams(values)}`, body));
  const upload = (chosen) => add(chosen, setup.max_file_bytes, (file) => change("PUT", { name: file.name }, file));
  const chooser = (text, properties) => {
    const input = h("input", { type: "file", hidden: true, ...properties, onchange: () => upload([...input.files]) });
    return [h("button.small", { ariaLabel: `${text}: ${name}`, onclick: () => input.click() }, text), input];
  };
  const item = ([file, bytes]) => h("li", null, isolated(file), h("span.quiet", null, size(bytes)),
    h("button", { ariaLabel: `Remove ${file}`, title: "Remove", onclick: () => change("DELETE", { name: file }) }, "×"));
  const box = h(files.length ? "div.slot.filled" : "div.slot", { id: kind },
    h("h4", null, name),
    files.length && h("ul", null, files.map(item)),
    h("div.actions", null,
      chooser("Choose files", { multiple: true }),
      FOLDERS.includes(kind) && chooser("Choose a folder", { webkitdirectory: true }),
      files.length > 1 && h("button.small", { onclick: () => change("DELETE", {}) }, `Remove all ${files.length}`),
    ),
    files.length && options(kind, setup.kinds[kind], (reading) => change("PATCH", {}, reading)),
  );
  box.ondragover = box.ondragleave = box.ondrop = (event) => {
    event.preventDefault();
    box.classList.toggle("over", event.type === "dragover");
    if (event.type === "drop") upload([...event.dataTransfer.files]);
  };
  return box;
}

async function add(chosen, limit, put) {
  // Below a Paratext project lie drafts and copies of its books.
  const isOnTop = (file) => file.webkitRelativePath.split("/").length <= 2;
  const isParatext = chosen.some((file) => file.name === "Settings.xml" && isOnTop(file));
  const isHidden = (file) => /(^|\/)\./.test(file.webkitRelativePath || file.name);
  const files = chosen.filter((file) => !isHidden(file) && (!isParatext || isOnTop(file)));
  const names = new Set();
  for (const { name, size: bytes } of files) {
    if (bytes > limit) throw new Refusal(`${name} is over the limit of ${size(limit)} a file. Compress it, or split it.`);
    if (names.has(name)) throw new Refusal(`Two of those files are called ${name}. Rename one, or choose a folder further in.`);
    names.add(name);
  }
  for (const [place, file] of files.entries()) {
    toast(`Copying file ${place + 1} of ${files.length}…`);
    await put(file);
  }
  toast(`Added ${counted(files.length, "file")}.`);
}

function options(kind, { encoding, reversed, tiers }, save) {
  const onchange = () => save({ encoding: select.value, reversed: box.checked, tiers: names.value.trim() });
  const encodings = Object.entries({ [encoding]: encoding, ...ENCODINGS });
  const select = h("select", { onchange }, encodings.map(([value, text]) => h("option", { value, selected: value === encoding }, text)));
  const box = h("input", { type: "checkbox", checked: reversed, onchange });
  const names = h("input", { value: tiers, spellcheck: false, placeholder: "Only if you are asked", onchange });
  const ontoggle = ({ target }) => (target.open ? opened.add(kind) : opened.delete(kind));
  return h("details", { open: opened.has(kind), ontoggle },
    h("summary", null, "Options"),
    h("label", null, "Encoding", select),
    h("label", null, "Tiers or writing systems", names),
    !FOLDERS.includes(kind) && h("label.tick", null, box, `The first column is in ${languageName(1)}`),
  );
}
