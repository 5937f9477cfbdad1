// What proofreading found, with both texts in view.

import { inTurn, post, whenChanged } from "./actions.js";
import { $, address, counted, fill, h, isolated, number, sentence, toast } from "./dom.js";
import { bind } from "./keys.js";
import { ask, download, follow, get, newestOnly, setStatus, status } from "./server.js";
import { recall, remember } from "./tab.js";

const PAGE = 20;
const TOO_SOON = 350;

let findings = [];
let count = PAGE;
let at = 0;
let isSaving = false;

const kind = () => recall("findings") ?? "";
const fetchPage = newestOnly(() => get("findings", { kind: kind(), count }));

export async function show() {
  const found = await fetchPage();
  if (!found) return;
  ({ findings } = found);
  const open = found.kinds.reduce((sum, [, , count]) => sum + count, 0);
  const chips = [["", "All", open], ...found.kinds, ["dismissed", "Dismissed", found.dismissed]];
  fill($("finding-kinds"), chips.map(([value, title, count]) =>
    h("button", { ariaPressed: value === kind(), onclick: () => list(value) }, `${title} `, h("span.quiet", null, number(count)))));
  fill($("findings"), findings.length ? findings.map(item) : h("li.empty", null, "There is nothing here."));
  fill($("proofread-state"), found.is_outdated ? "Your files have changed since this list was made." : found.lines && `${counted(found.lines, "pair")} of sentences were compared.`);
  Object.assign($("run-proofread"), { textContent: found.lines ? "Proofread again" : "Proofread", className: found.lines && !found.is_outdated ? "" : "primary" });
  $("proofread-results").hidden = $("save-findings").hidden = !found.lines;
  $("more-findings").hidden = !found.more;
  select(at, false);
}

function list(wanted) {
  remember("findings", wanted);
  [count, at] = [PAGE, 0];
  return show();
}

function item(finding, place) {
  const { title, message, word, other_places: others, dismissed } = finding;
  // Isolated, a right-to-left word leaves the sentence around it in order.
  const said = message.split(/(?<=“)([^“”]*)(?=”)/).map((piece, at) => (at % 2 ? isolated(piece) : piece));
  return h("li.panel", { onclick: () => select(place, false) },
    h("div.heading", null, h("strong", null, finding.place), h("span.badge", null, title),
      word && h("a", { href: address("lookup", { word }) }, "Look up"),
      h("button.small", { ariaLabel: `${dismissed ? "Restore" : "Dismiss"} ${finding.place}`, onclick: () => dismiss(finding, !dismissed) }, dismissed ? "Restore" : "Dismiss")),
    h("p", null, said, others.length && h("span.quiet", null, ` Also at ${others.join("; ")}.`)),
    h("ul.sentences", null, sentence(finding.texts)),
  );
}

function select(place, scroll = true) {
  at = Math.max(Math.min(place, findings.length - 1), 0);
  [...$("findings").children].forEach((each, own) => (each.ariaCurrent = (findings.length && own === at) || null));
  if (scroll) $("findings").children[at].scrollIntoView({ block: "nearest" });
  if (scroll && at === findings.length - 1 && !$("more-findings").hidden) $("more-findings").click();
}

async function dismiss(finding, dismissed) {
  if (!finding || isSaving || Boolean(finding.dismissed) === dismissed) return;
  $("findings").ariaBusy = isSaving = true;
  try {
    await inTurn(() => post("finding", "findings", { key: finding.key, revision: finding.revision, dismissed }));
    toast(`${dismissed ? "Dismissed" : "Restored"} the finding at ${finding.place}. Saved.`);
    await show();
  } finally {
    setTimeout(() => ($("findings").ariaBusy = isSaving = false), TOO_SOON);
  }
}

whenChanged("finding", show);

follow((before) => {
  const job = status.job?.kind === "proofread" ? status.job : {};
  $("run-proofread").disabled = Boolean(status.job?.running);
  $("proofreading").hidden = !job.running;
  if ($("proofread-error").textContent !== (job.error ?? "")) fill($("proofread-error"), job.error).hidden = !job.error;
  if (before.job?.running && job.kind && !job.running) show();
});

bind("proofread", {
  arrowdown: () => select(at + 1),
  arrowup: () => select(at - 1),
  j: () => select(at + 1),
  k: () => select(at - 1),
  d: () => dismiss(findings[at], true),
  o: () => dismiss(findings[at], false),
});

$("run-proofread").onclick = async () => {
  const next = await ask("POST", "jobs/proofread");
  status.job = { running: true };
  setStatus(next);
};
$("more-findings").onclick = () => {
  count += PAGE;
  return show();
};
for (const button of $("save-findings").children) button.onclick = () => download(`findings/${button.value}`, `proofreading.${button.value}`);
