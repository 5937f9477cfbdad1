// The Review view: its parts, and its keys.

import { choose } from "./card.js";
import { decide, decideTicked } from "./decide.js";
import "./forms.js";
import { bind, editing } from "./keys.js";
import { move, tick, tickAll } from "./queue.js";

export { show } from "./queue.js";

const decider = (state) => (shift) => (shift ? decideTicked(state) : decide(state));

bind("review", {
  ...Object.fromEntries([1, 2, 3, 4, 5].map((key) => [key, (shift) => choose(key - 1, shift)])),
  arrowdown: () => move(1),
  arrowup: () => move(-1),
  j: () => move(1),
  k: () => move(-1),
  enter: () => decide("accepted"),
  a: decider("accepted"),
  r: decider("rejected"),
  l: decider("deferred"),
  d: decider("deferred"),
  o: () => decide("waiting"),
  e: editing("translation"),
  h: editing("headword"),
  p: editing("part_of_speech"),
  t: editing("kind"),
  n: editing("note"),
  f: editing("other-word"),
  x: (shift) => (shift ? tickAll() : tick()),
  "/": editing("search"),
});
