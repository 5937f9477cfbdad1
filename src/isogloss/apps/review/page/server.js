// Requests, and the project's status, which every view follows.

import { save, toast } from "./dom.js";
import { enter, tab } from "./tab.js";

export class Refusal extends Error {}

async function send(method, path, body) {
  let response;
  try {
    const isData = body !== undefined && !(body instanceof Blob);
    response = await fetch(`api/${path}`, { method, headers: { tab }, body: isData ? JSON.stringify(body) : body });
  } catch {
    throw new Refusal("isogloss did not answer, so that was not done. Check that it is still running.");
  }
  if (response.ok) return response;
  const isText = response.headers.get("Content-Type")?.startsWith("text/plain");
  if (isText) throw Object.assign(new Refusal(await response.text()), { forbidden: response.status === 403 });
  const { error, changed } = await response.json().catch(() => ({ error: response.statusText }));
  throw Object.assign(new Refusal(error), { stale: changed });
}

export const ask = async (...request) => (await send(...request)).json();
export const get = (path, values = {}) => ask("GET", `${path}?${new URLSearchParams(values)}`);

/** `remark` may find more to say in the response. */
export async function download(path, name, remark = () => "") {
  const response = await send("GET", path);
  save(await response.blob(), name);
  toast(`Downloaded ${name}.${remark(response)}`);
}

/** Wraps a request so that it resolves to null once a newer one has been made. */
export function newestOnly(request) {
  let newest = 0;
  return async (...values) => {
    const own = ++newest;
    const answer = await request(...values);
    return own === newest ? answer : null;
  };
}

export let status = null;
const followers = [];
let updates = 0;

export const follow = (follower) => followers.push(follower);

export function setStatus(next) {
  const before = status ?? {};
  if (!status) enter(next.project);
  status = next;
  updates += 1;
  for (const follower of followers) follower(before);
}

export async function refreshStatus() {
  const seen = updates;
  const next = await get("status");
  if (seen === updates) setStatus(next); // Otherwise a decision has brought a newer one.
}

/** Side 0 is the language under review, and side 1 that of its glosses. */
export function languageName(side) {
  if (status.demo && !side) return "Toy";
  return status.names?.[side] ?? ["your language", "the gloss language"][side];
}
