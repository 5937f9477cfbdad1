// The keyboard. The dialog "keys" in index.html lists what each view's keys do.

import { step } from "./actions.js";
import { $ } from "./dom.js";

const REPEATING = ["arrowdown", "arrowup", "arrowleft", "arrowright", "j", "k"];
const OF_SELECT = [...REPEATING.slice(0, 4), "enter", "space"];
const EVERYWHERE = { u: (shift) => step(shift ? "redo" : "undo"), "?": showKeys };
const views = {};

/** Each action is told whether Shift is down. */
export const bind = (view, actions) => (views[view] = actions);

export const editing = (id) => () => {
  $(id).focus();
  $(id).select?.();
};

const shownView = () => Object.keys(views).find((view) => !$(view).hidden);

function showKeys() {
  for (const list of $("keys").querySelectorAll("[data-view]")) list.hidden = list.dataset.view !== shownView();
  $("keys").showModal();
}

/** On a keyboard for another script, a key is known by its place. */
function nameOf({ key, code }) {
  if (/^[a-z/?]/i.test(key) && key !== "Process") return key.toLowerCase();
  return code.replace(/^(Key|Digit|Numpad)/, "").replace("Slash", "/").toLowerCase();
}

addEventListener("keydown", (event) => {
  if (!shownView() || document.querySelector("dialog[open]") || event.isComposing) return;
  const { target } = event;
  let [name, shift] = [nameOf(event), event.shiftKey];
  // On a list of filters a letter is still a command, or it would choose another filter.
  const isFilter = target.matches(".filters select") && ![...OF_SELECT, "escape"].includes(name);
  if (target.matches("input:not([type=checkbox]), textarea, select") && !isFilter) {
    if (name === "escape" || (target.type === "search" && ["enter", "arrowdown"].includes(name))) {
      event.preventDefault();
      target.blur();
    }
    return;
  }
  if (event.ctrlKey || event.metaKey || event.altKey) {
    if (!["z", "y"].includes(name) || event.altKey) return;
    [name, shift] = ["u", shift || name === "y"];
  }
  const actions = { ...EVERYWHERE, ...views[shownView()] };
  if (!Object.hasOwn(actions, name) || (name === "enter" && target.matches("a, button, summary"))) return;
  event.preventDefault();
  if (!event.repeat || REPEATING.includes(name)) actions[name](shift); // A key held down must not decide word after word.
});

// After the mouse, the keys go back to the view.
let isByMouse = false;
addEventListener("pointerdown", () => (isByMouse = true), true);
addEventListener("keydown", () => (isByMouse = false), true);
addEventListener("change", ({ target }) => isByMouse && shownView() && target.matches("select") && target.blur());
addEventListener("click", ({ target, detail }) => detail && target.closest("button")?.blur());

for (const button of document.querySelectorAll(".show-keys")) button.onclick = showKeys;
