// What belongs to this tab: its name, what it had open, and all that was typed and is not saved.

/** A copy of a tab inherits its storage, but not its lock. */
function holds(name) {
  return new Promise((resolve) => {
    const keep = () => new Promise(() => resolve(true));
    navigator.locks.request(name, { signal: AbortSignal.timeout(1000) }, keep).catch(() => resolve(false));
  });
}

if (!sessionStorage.tab || !(await holds(sessionStorage.tab))) await holds((sessionStorage.tab = crypto.randomUUID()));
export const tab = sessionStorage.tab;
const openTabs = (await navigator.locks.query()).held.map(({ name }) => name);

let project = null;
let isStored = true;
const drafts = new Map();

/** Takes up this tab's typing from before a reload, and that of any tab that was closed. */
export function enter(name) {
  project = `isogloss ${name}`;
  const isLeft = (owner) => owner === tab || !openTabs.includes(owner);
  const left = Object.keys(localStorage).filter((key) => key.startsWith(project) && isLeft(key.slice(project.length + 1)));
  for (const key of left) for (const [subject, typed] of JSON.parse(localStorage[key])) drafts.set(subject, typed);
  for (const key of left) localStorage.removeItem(key);
  store();
}

function store() {
  try {
    if (drafts.size) localStorage[`${project} ${tab}`] = JSON.stringify([...drafts]);
    else localStorage.removeItem(`${project} ${tab}`);
    isStored = true;
  } catch {
    isStored = false;
  }
}

export const draft = (subject) => drafts.get(subject) ?? {};
export const hasDraft = (subject) => drafts.has(subject);

/** Keeps some fields of a subject's draft. One that is undefined is dropped. */
export function keep(subject, fields) {
  const kept = Object.entries({ ...draft(subject), ...fields }).filter(([, value]) => value !== undefined);
  if (kept.length) drafts.set(subject, Object.fromEntries(kept));
  else drafts.delete(subject);
  store();
}

/** Drops what was `saved`, but nothing that has been typed since. With no such fields, drops all. */
export function discard(subject, saved = draft(subject)) {
  const same = Object.keys(saved).filter((name) => saved[name] === draft(subject)[name]);
  keep(subject, Object.fromEntries(same.map((name) => [name, undefined])));
}

export const recall = (name) => JSON.parse(sessionStorage[`${project} ${name}`] ?? "null");
export const remember = (name, value) => (sessionStorage[`${project} ${name}`] = JSON.stringify(value));

addEventListener("beforeunload", (event) => drafts.size && !isStored && event.preventDefault());
