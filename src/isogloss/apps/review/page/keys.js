// The keyboard of the Review view. The dialog "keys" in index.html lists these.

import { choose } from "./card.js";
import { decide, decideTicked, undo } from "./decide.js";
import { $ } from "./dom.js";
import { move, tick, tickAll } from "./queue.js";

const edit = (id) => () => {
  $(id).focus();
  $(id).select();
};
const decider = (state) => (shift) => (shift ? decideTicked(state) : decide(state));
const showKeys = () => $("keys").showModal();

const MOVES = { arrowdown: 1, j: 1, arrowup: -1, k: -1 };
const ACTIONS = {
  enter: () => decide("accepted"),
  a: decider("accepted"),
  r: decider("rejected"),
  l: decider("deferred"),
  d: decider("deferred"),
  o: () => decide("waiting"),
  e: edit("translation"),
  h: edit("headword"),
  n: edit("note"),
  u: undo,
  x: (shift) => (shift ? tickAll() : tick()),
  "/": edit("search"),
  "?": showKeys,
};

/** On a keyboard for another script, a key is known by its place. */
function nameOf({ key, code }) {
  if (/^[a-z/?]/i.test(key) && key !== "Process") return key.toLowerCase();
  return code.replace(/^(Key|Digit|Numpad)/, "").replace("Slash", "/").toLowerCase();
}

addEventListener("keydown", (event) => {
  if ($("review").hidden || document.querySelector("dialog[open]") || event.isComposing) return;
  const { target, shiftKey } = event;
  let name = nameOf(event);
  if (target.matches("input:not([type=checkbox]), select")) {
    if (name === "escape" || (target === $("search") && ["enter", "arrowdown"].includes(name))) {
      event.preventDefault();
      target.blur();
    }
    return;
  }
  if (event.ctrlKey || event.metaKey || event.altKey) {
    if (name !== "z" || event.altKey || shiftKey) return;
    name = "u";
  }
  if (name === "enter" && target.matches("a, button")) return;
  if (Object.hasOwn(MOVES, name)) move(MOVES[name]);
  else if (/^[1-9]$/.test(name)) choose(name - 1, shiftKey);
  else if (!Object.hasOwn(ACTIONS, name)) return;
  else if (!event.repeat) ACTIONS[name](shiftKey); // A key held down must not decide word after word.
  event.preventDefault();
});

$("show-keys").onclick = showKeys;
