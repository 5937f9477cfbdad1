// Chooses the view, and keeps the status current.

import { $, fail, fill, h } from "./dom.js";
import * as exporting from "./export.js";
import * as lookup from "./lookup.js";
import * as project from "./project.js";
import * as proofread from "./proofread.js";
import * as review from "./review.js";
import { follow, languageName, refreshStatus, Refusal, status } from "./server.js";
import * as texts from "./texts.js";

const views = { review, lookup, texts, proofread, export: exporting, project };

function route() {
  const [wanted, query] = location.hash.slice(1).split("?");
  const name = !status.ready ? "project" : Object.hasOwn(views, wanted) ? wanted : "review";
  for (const each of Object.keys(views)) $(each).hidden = each !== name;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · isogloss`;
  }
  // Keys act on the view, so none may be left to the link that led here.
  document.activeElement.blur();
  views[name].show(new URLSearchParams(query));
}

follow((before) => {
  const names = [0, 1].map(languageName);
  const pair = status.languages && `${names.join(" → ")}${status.demo ? " (generated data)" : ""}`;
  if (pair !== $("pair").textContent) {
    fill($("pair"), pair);
    for (const select of document.querySelectorAll("select.sides")) {
      fill(select, names.map((name, value) => h("option", { value }, name)));
    }
  }
  document.querySelector("nav").hidden = $("steps-back").hidden = !status.ready;
  if (before.ready !== status.ready) route();
});

async function poll() {
  let trouble;
  try {
    await refreshStatus();
    trouble = status.learning?.error;
  } catch (error) {
    if (!(error instanceof Refusal)) reportError(error);
    trouble = error.forbidden ? error.message : "isogloss has stopped. All that it confirmed is saved. Start it again to go on.";
  }
  if ($("trouble").textContent !== (trouble ?? "")) fill($("trouble"), trouble).hidden = !trouble;
  setTimeout(poll, status?.job?.running || status?.learning?.busy ? 350 : 1200);
}

addEventListener("hashchange", () => status && route());
addEventListener("unhandledrejection", (event) => {
  fail(event.reason.message);
  if (event.reason instanceof Refusal) event.preventDefault();
});
addEventListener("error", (event) => fail(event.message));
$("close-failure").onclick = () => ($("failure").hidden = true);
poll();
