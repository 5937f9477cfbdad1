// Users' text only ever becomes a text node or a property, so it cannot turn into markup.

export const $ = (id) => document.getElementById(id);

/** Makes an element: h("a.small", { href }, "text", child). Children that are false are left out. */
export function h(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat().filter(Boolean));
  return element;
}

/** Setting the same text again would move the caret of someone who is typing. */
export function setValue(box, value) {
  if (box.value !== value) box.value = value;
}

/** Keeps a word's direction from affecting the text around it. */
export const isolated = (text) => h("bdi", null, text);

export const named = (text) => h("strong", null, isolated(text));
export const quoted = (text) => ["‘", isolated(text), "’"];

export const number = (value) => value.toLocaleString("en");
export const counted = (value, one, many = `${one}s`) => `${number(value)} ${value === 1 ? one : many}`;

/** A guess is never shown as certain, nor as impossible. */
export function percent(chance) {
  return chance < 0.01 ? "<1%" : `${Math.min(99, Math.round(100 * chance))}%`;
}

export function bar(share) {
  const filled = h("span");
  filled.style.width = `${100 * share}%`;
  return h("span.bar", null, filled);
}

export function sureness({ listed, confidence }) {
  if (listed) return h("span.badge", null, "Known");
  if (confidence === null) return h("span");
  const title = "The chance that a dictionary would list it";
  return h("span.sureness", { title }, bar(confidence), percent(confidence));
}

/** Each side comes in pieces, of which every second one is marked. */
export function sentence(sides, verse) {
  const mark = (piece, place) => (place % 2 ? h("mark", null, piece) : piece);
  const lines = sides.map((pieces) => pieces.length && h("p", { dir: "auto" }, pieces.map(mark)));
  return h("li", null, verse && h("cite", null, verse), lines);
}

let toastTimer;

/** Says that something was done, which outdates any failure. */
export function toast(message) {
  fill($("toast"), message);
  $("failure").hidden = true;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill($("toast")), 3500);
}

/** A failure stays in view until it is closed, or something succeeds. */
export function fail(message) {
  fill($("toast"));
  fill($("failure-text"), message);
  $("failure").hidden = false;
}

export function confirmed(question, warning, yes, items = []) {
  fill($("confirm-title"), question);
  fill($("confirm-text"), warning);
  fill($("confirm-items"), items);
  fill($("confirm-yes"), yes);
  $("confirm").returnValue = "";
  $("confirm").showModal();
  return new Promise((resolve) => ($("confirm").onclose = () => resolve($("confirm").returnValue === "yes")));
}

export function save(blob, download) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const address = (view, values) => `#${view}?${new URLSearchParams(values)}`;
