// The project's files: dropped, described in plain words, and corrected one by one.

import { $, confirmed, counted, fill, h, isolated, quoted, toast } from "./dom.js";
import { ask, languageName, Refusal } from "./server.js";

const TABLES = ["dictionary", "both_sides"];
const opened = new Set();

export const size = (bytes) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${+(bytes / 1e6).toFixed(1)} MB`);

function roles() {
  const [source, target] = [0, 1].map(languageName);
  return {
    dictionary: `A dictionary of ${source} and ${target}`,
    source_side: `${source} text, whose translation is here too`,
    target_side: `The ${target} side of a translated text`,
    both_sides: `${source} sentences with their translations`,
    glossed: `${source} text, glossed word by word`,
    source_text: `${source} text with no translation`,
    target_text: `${target} text with no translation`,
    unused: "Not used",
  };
}

/** Books that came together and are read alike make one row, as do the files beside them. */
function grouped(files) {
  const groups = new Map();
  for (const file of files) {
    const isAlike = file.is_companion || (file.is_scripture && !file.problem && !file.name.match(/\.(zip|tar)\b/));
    const name = isAlike ? JSON.stringify([file.key.split("/")[0], file.is_companion || [file.reading, file.is_new]]) : file.key;
    groups.set(name, [...(groups.get(name) ?? []), file]);
  }
  return [...groups.values()];
}

/** `changed` is given the new setup after each change. */
export function drawFiles(setup, changed) {
  fill($("files"), grouped(setup.files).map((files) => row(files, changed)));
}

function row(files, changed) {
  const [first] = files;
  const keys = files.map(({ key }) => key);
  const name = files.length === 1 ? first.name : `${counted(files.length, first.is_companion ? "other file" : "book")}: ${first.name}, …`;
  const correct = async (changes) => changed(await ask("PATCH", "files", { keys, reading: { ...first.reading, is_guessed: false, ...changes } }));
  const remove = async () => {
    if (await confirmed(`Remove ${name}?`, "The project’s copy is deleted. Your decisions stay.", "Remove")) changed(await ask("DELETE", "files", keys));
  };
  const isUsed = first.reading.role !== "unused";
  const trouble = !first.is_companion && (first.problem || files.find(({ doubt }) => doubt)?.doubt);
  const ontoggle = ({ target }) => (target.open ? opened.add(first.key) : opened.delete(first.key));
  const isAsking = first.spellings.length > 1 || (first.problem && first.tiers.length);
  return h(isUsed ? "li" : "li.unused", null,
    h("div.heading", null, h("strong", null, isolated(name)), h("span.quiet", null, [first.format, size(total(files, "size"))].filter(Boolean).join(" · ")),
      first.is_new && isUsed && h("span.badge.deferred", null, "Not yet trained on"),
      h("button", { ariaLabel: `Remove ${name}`, title: "Remove", onclick: remove }, "×")),
    h("p", null, first.is_companion ? "Settings and notes. They only tell how to read the books." : [`${roles()[first.reading.role]}. `, isUsed && used(files)].flat()),
    trouble && h("p.notice", null, trouble),
    !first.is_companion && h("details", { open: opened.has(first.key) || Boolean(isAsking && first.reading.is_guessed), ontoggle },
      h("summary", null, "Correct this"), h("div.row", null, questions(first, correct))),
  );
}

const total = (files, field) => files.reduce((sum, file) => sum + file[field], 0);
const inOrder = ({ sample, reading }) => (reading.reversed ? [...sample].reverse() : sample);

function used(files) {
  const [first] = files;
  if (first.problem) return [];
  const unit = first.reading.role === "dictionary" ? "pair" : first.is_scripture ? "verse" : first.sample.length > 1 ? "sentence" : "line";
  const examples = first.examples && ` and ${counted(first.examples, "translated example")}`;
  const [own, other] = inOrder(first);
  const sample = other ? [`${languageName(0)} `, ...quoted(own), ` is ${languageName(1)} `, ...quoted(other)] : quoted(own);
  return [`${counted(total(files, "count"), unit)}${examples || ""} will be used.`, h("small.quiet", null, sample)];
}

function question(text, options, chosen, answer) {
  const choices = options.map(([value, label]) => h("option", { value, selected: value === chosen }, label));
  return h("label.grow", null, text, h("select", { onchange: ({ target }) => answer(target.value) }, choices));
}

function questions(file, correct) {
  const { reading, tiers, spellings, sample } = file;
  const role = reading.role === "unused" && file.problem ? file.read_as : reading.role;
  const sides = TABLES.includes(role) ? [0, 1] : [Number(role.startsWith("target"))];
  const named = sides.map((_, at) => reading.tiers.split(":")[at] ?? "");
  const tier = (side, at) => question(`Which of these is ${languageName(side)}?`,
    [["", "Choose…"], ...tiers.map(([name, example]) => [name, `${example} (${name})`])], named[at], (name) => {
      named[at] = name;
      if (named.every(Boolean) || !named.some(Boolean)) return correct({ role, tiers: name && named.join(":"), reversed: false });
    });
  return [
    question("What is it?", Object.entries(roles()), reading.role, (role) => correct({ role, tiers: "" })),
    TABLES.includes(role) && sample.length > 1 && !tiers.length && question(`Which of these is ${languageName(0)}?`,
      sample.map((text, at) => [String(at), text]), String(+reading.reversed), (at) => correct({ reversed: at === "1" })),
    ...(tiers.length > 1 ? sides.map(tier) : []),
    spellings.length > 0 && question("Which of these is spelled right?", [["", "Choose…"], ...spellings], reading.encoding,
      (encoding) => encoding && correct({ role, encoding, is_guessed: reading.is_guessed })),
  ];
}

/** Copies files into the project, and returns their keys. Each folder's files stay together. */
export async function upload(chosen, limit = Infinity) {
  const place = (file) => file.place ?? (file.webkitRelativePath || file.name);
  const folder = (file) => place(file).slice(0, -file.name.length);
  // Below a Paratext project lie drafts and copies of its books.
  const projects = chosen.filter(({ name }) => name === "Settings.xml").map(folder);
  const isBelow = (file) => projects.some((home) => folder(file).startsWith(home) && folder(file) !== home);
  const files = chosen.filter((file) => !/(^|\/)\./.test(place(file)) && !isBelow(file));
  const large = files.find((file) => file.size > limit);
  if (large) throw new Refusal(`${large.name} is over the limit of ${size(limit)} a file. Compress it, or split it.`);
  const [drop, folders, keys] = [Date.now().toString(36), [...new Set(files.map(folder))], []];
  for (const [at, file] of files.entries()) {
    toast(`Copying file ${at + 1} of ${files.length}…`);
    const values = new URLSearchParams({ name: file.name, folder: `${drop}-${folders.indexOf(folder(file))}` });
    keys.push((await ask("PUT", `files?${values}`, file)).key);
  }
  return keys;
}

/** The files of a drop, those in its folders too. */
export async function dropped({ items }) {
  const walk = async (entry) => {
    if (entry.isFile) return [Object.assign(await new Promise((...ends) => entry.file(...ends)), { place: entry.fullPath })];
    const [reader, found] = [entry.createReader(), []];
    for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length; ) found.push(...some);
    return (await Promise.all(found.map(walk))).flat();
  };
  const entries = [...items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  return (await Promise.all(entries.map(walk))).flat();
}
