// Saving what a person did, and this tab's undo and redo. Nothing is shown as done until it is on disk.

import { $, fill, toast } from "./dom.js";
import { ask, follow, refreshStatus, setStatus, status } from "./server.js";

let turn = Promise.resolve();
const redrawers = {};

/** Changes go one at a time, so that each knows the revision that the one before it left.
 *  Being async, it gives a promise of its own, whose failure is shown even if no caller waits. */
export async function inTurn(change) {
  const result = turn.then(change);
  turn = result.catch(() => {});
  return result;
}

/** `redraw` is called when a topic has changed behind its view: with the cards, or the stale keys. */
export const whenChanged = (topic, redraw) => (redrawers[topic] = redraw);

export async function post(topic, path, body) {
  try {
    const answer = await ask("POST", path, body);
    setStatus(answer.status);
    return answer;
  } catch (error) {
    if (error.stale) await Promise.all([redrawers[topic]({ stale: error.stale }), refreshStatus()]);
    throw error;
  }
}

/** `way` is "undo" or "redo". */
export function step(way) {
  return inTurn(async () => {
    if (!status[way]) return;
    const { topic, action, what } = status[way];
    const { words } = await post(topic, way, action);
    toast(`${way === "undo" ? "Undid" : "Redid"} ${what}.`);
    await redrawers[topic]({ words });
  });
}

for (const [way, name] of [["undo", "Undo"], ["redo", "Redo"]]) {
  $(way).onclick = () => step(way);
  follow(() => {
    const label = `${name} ${status[way]?.what ?? ""}`.trim();
    if ($(way).title !== label) fill(Object.assign($(way), { title: label }), label);
    $(way).disabled = !status[way];
    $("redo").hidden = !status.redo;
  });
}
