// What every page shares: one-key shortcuts, busy buttons, menus, and keeping up with reviews.

import { all, make } from "./elements.js";
import { isChanged, keepDrafts, keyOf } from "./drafts.js";

/** The key pressed, unless it was typed into a field or shortcuts are off. */
export function shortcut(event) {
  const typing = event.target.closest("textarea, select, input:not([type=checkbox])");
  const held = event.ctrlKey || event.metaKey || event.altKey;
  return typing || held || localStorage.keys === "off" ? null : event.key.toLowerCase();
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") closeMenus();
  // A key that is held down must not approve one answer after another.
  const key = event.repeat ? null : shortcut(event);
  const control = all("[data-key]").find((each) => each.dataset.key === key && !each.closest(".answer:not([open])"));
  // Halfway through a correction, a stray key must neither approve the answer nor leave the page.
  if (control && (key === "c" || !document.querySelector(".answer[open] .correcting[open]"))) {
    event.preventDefault();
    control.click();
  }
});

function closeMenus(except) {
  for (const menu of all(".menu[open]")) if (menu !== except) menu.open = false;
}

document.addEventListener("click", (event) => {
  closeMenus(event.target.closest(".menu a") ? null : event.target.closest(".menu"));
  if (event.target.closest("[data-back]")) history.back();
  if (event.target.matches("[data-adds]")) {
    const another = event.target.previousElementSibling.cloneNode(true);
    for (const field of all("textarea, input", another)) field.value = "";
    event.target.before(another);
  }
});

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (form.method !== "post") return;
  if (form.ariaBusy || (submitter?.dataset.confirm && !confirm(submitter.dataset.confirm))) {
    event.preventDefault();
    return;
  }
  // A download leaves the page as it is, so the form must stay usable.
  if (submitter && "download" in submitter.dataset) return;
  const label = submitter?.textContent;
  form.ariaBusy = "true";
  if (submitter?.dataset.busy) submitter.textContent = submitter.dataset.busy;
  addEventListener("pagehide", () => {
    form.ariaBusy = null;
    if (submitter?.dataset.busy) submitter.textContent = label;
  }, { once: true });
});

let edited = false;
document.addEventListener("input", (event) => {
  edited = true;
  if (event.target.name === "response") for (const label of all("[data-until-edited]")) label.textContent = "Your own text";
});

const FIELDS = "input, textarea, select";

/** Says what has happened behind this page, and leaves it to her when to load it again. */
function interrupt(words, remedy) {
  const notice = make("p", { id: "interruption", className: "notice warning", role: "alert" });
  notice.append(make("b", { textContent: words }), make("a", { textContent: remedy, href: location.pathname + location.search }));
  document.getElementById("interruption")?.remove();
  document.body.append(notice);
}

const reloadUnlessEdited = (words) => (edited ? interrupt(words, "Reload the page") : location.reload());

/** Fetch this page again and swap in its live parts, except one that she is working in. */
export async function update() {
  const response = await fetch(location.href, { headers: { "X-Poll": "1" } });
  if (response.status === 401 || (response.redirected && new URL(response.url).pathname === "/sign-in")) {
    return interrupt("Your session has ended.", "Sign in again");
  }
  if (!response.ok || response.redirected) return reloadUnlessEdited("This page could not be kept up to date.");
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  const working = fresh.querySelector("[data-working]");
  let skipped = false;
  for (const part of all("[data-live]")) {
    const next = fresh.getElementById(part.id);
    if (part.matches(`:has([aria-busy], .menu[open], :is(${FIELDS}):focus)`)) skipped = true;
    else if (next) swap(part, next);
  }
  if (working || skipped) watch();
  else if (document.querySelector("[data-reload]")) reloadUnlessEdited("The review has finished.");
}

const shown = new WeakMap();

/** A form that she has changed stays as it is. If it has no place in `next`, so does the part. */
function swap(part, next) {
  if (shown.get(part) === next.outerHTML) return;
  const changed = new Set(all(FIELDS, part).filter(isChanged).map((field) => field.form));
  const places = [...changed].map((form) => [form, form && all("form", next).find((each) => keyOf(each) === keyOf(form))]);
  if (places.some(([, place]) => !place)) return;
  shown.set(part, next.outerHTML);
  const { scrollLeft = 0, scrollTop = 0 } = part.querySelector(".scroller") ?? {};
  const focused = part.contains(document.activeElement) && document.activeElement.getAttribute("href");
  part.replaceChildren(...next.cloneNode(true).childNodes);
  for (const [form, place] of places) all("form", part)[all("form", next).indexOf(place)].replaceWith(form);
  part.hidden = next.hidden;
  part.toggleAttribute("data-working", next.hasAttribute("data-working"));
  part.querySelector(".scroller")?.scrollTo(scrollLeft, scrollTop);
  part.dispatchEvent(new Event("swapped"));
  all("a", part).find((link) => link.getAttribute("href") === focused)?.focus({ preventScroll: true });
}

let timer;

function watch() {
  clearTimeout(timer);
  timer = setTimeout(() => update().catch(watch), 1000);
}

keepDrafts();
if (document.querySelector("[data-working]")) watch();
