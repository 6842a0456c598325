// Keeps what she has typed into any POST form, in this tab, until it is saved or she discards it.
//
// A form is known by its action and its id. Pages can say more:
//   data-no-draft  on a form or a field: never keep it.
//   data-draft     on a hidden field: keep it. Others are stamps, which must come from the server.
//   data-adds      on a button: it adds one more field of that name.
//   data-echo      on a form: the server has filled it with what she sent, and saved nothing.
//   data-unsaved   anywhere: the form that led here was not saved, although it was redirected.

import { all, make } from "./elements.js";

const DRAFTS = "corrigenda.drafts";
const SENT = "corrigenda.sent";
const PERSON = "corrigenda.person";
const NEVER = "[type=password], [type=file], [name*=password], [name*=token], [name*=secret], [data-no-draft], [type=hidden]:not([data-draft])";

const same = (one = [], other = []) => JSON.stringify(one) === JSON.stringify(other);
const ticks = (field) => field.type === "checkbox" || field.type === "radio";
const recall = (name) => JSON.parse(sessionStorage.getItem(name));
const remember = (name, value) => sessionStorage.setItem(name, JSON.stringify(value));

// A field named "id" or "action" hides the form's own property.
const actionOf = (form) => form.getAttribute("action");

export function keyOf(form) {
  const id = form.getAttribute("id") ?? form.querySelector("[type=hidden][name=id]")?.value;
  const alike = all("form", form.ownerDocument).filter((each) => actionOf(each) === actionOf(form));
  return `${actionOf(form)} ${id ?? `#${alike.indexOf(form)}`}`;
}

/** A field's values as she has left it, or else as the server `sent` it. */
function valuesOf(field, sent = false) {
  if (ticks(field)) return (sent ? field.defaultChecked : field.checked) ? [field.value] : [];
  if (!field.options) return [sent ? field.defaultValue : field.value];
  const chosen = [...field.options].filter((option) => (sent ? option.defaultSelected : option.selected));
  return (chosen.length || field.multiple ? chosen : [...field.options].slice(0, 1)).map((option) => option.value);
}

export const isChanged = (field) => !same(valuesOf(field), valuesOf(field, true));

const isKept = (form) => form?.matches("[method=post]:not([data-no-draft])") && "person" in document.body.dataset;
const fieldsOf = (form) => all(":is(input, textarea, select)[name]", form).filter((field) => !field.matches(NEVER));

function read(form, sent = false) {
  const values = {};
  for (const field of fieldsOf(form)) (values[field.name] ??= []).push(...valuesOf(field, sent));
  return values;
}

function write(form, values) {
  for (const [name, wanted] of Object.entries(values)) {
    const named = () => fieldsOf(form).filter((field) => field.name === name);
    const adder = all("[data-adds]", form).find((button) => button.dataset.adds.split(" ").includes(name));
    for (let count = named().length; adder && count < wanted.length; count++) adder.click();
    named().forEach((field, position) => {
      if (ticks(field)) field.checked = wanted.includes(field.value);
      else if (field.multiple) for (const option of field.options) option.selected = wanted.includes(option.value);
      else field.value = wanted[position] ?? "";
    });
  }
}

const served = new WeakMap();

/** Read once, since a hidden field does not remember its first value. */
function asServed(form) {
  if (!served.has(form)) served.set(form, read(form, true));
  return served.get(form);
}

const draftOf = (key) => recall(DRAFTS)?.[key];

/** A draft has the form's values as it `was` and as it is `now`, and the `page` where she began. */
function store(key, draft) {
  const drafts = { ...recall(DRAFTS), [key]: draft };
  try {
    remember(DRAFTS, drafts);
  } catch {
    // The tab's storage is full, so the browser must ask before she leaves.
    addEventListener("beforeunload", (event) => event.preventDefault());
  }
}

const typedIn = ({ was, now }) => Object.keys(now).filter((name) => !same(now[name], was[name]));

function record(form) {
  const key = keyOf(form);
  const begun = draftOf(key) ?? { was: asServed(form), page: location.pathname + location.search };
  const draft = { ...begun, now: read(form) };
  store(key, typedIn(draft).length ? draft : undefined);
}

/** Only what she changed comes back, so a colleague's edit to another field is not undone. */
function restore(form, draft, answered) {
  const current = asServed(form);
  const echo = "echo" in form.dataset;
  const hers = typedIn(draft).filter((name) => name in current);
  if (!(echo && answered)) write(form, Object.fromEntries(hers.map((name) => [name, draft.now[name]])));
  const was = echo ? draft.was : { ...current, ...Object.fromEntries(hers.map((name) => [name, draft.was[name]])) };
  store(keyOf(form), { ...draft, was });
  record(form);
  return !echo && hers.some((name) => !same(current[name], draft.was[name]) && !same(current[name], draft.now[name]));
}

function announce(form, overtaken) {
  const words = "What you typed here is not saved yet." + (overtaken ? " What it would replace has been changed since you typed." : "");
  const note = make("p", { className: "draft", role: "status", textContent: `${words} ` });
  const discard = note.appendChild(make("button", { type: "button", className: "plain", textContent: "Discard it" }));
  const added = [note];
  form.prepend(note);
  for (let box = form.closest("details"); box; box = box.parentElement.closest("details")) {
    // Of boxes that open one at a time, the one that she asked for stays open.
    if (box.name && all("details[open]").some((each) => each.name === box.name && each !== box)) {
      added.push(make("span", { className: "badge needs_review", textContent: "Unsaved" }));
      (box.querySelector("summary .title") ?? box.querySelector("summary")).append(" ", added.at(-1));
    } else box.open = true;
  }
  discard.addEventListener("click", () => {
    const key = keyOf(form);
    write(form, ("echo" in form.dataset && draftOf(key)?.was) || asServed(form));
    store(key, undefined);
    for (const each of added) each.remove();
  });
}

/** The form whose submission loaded this page, if one did. */
function takeSent() {
  const sent = recall(SENT);
  sessionStorage.removeItem(SENT);
  const [arrival] = performance.getEntriesByType("navigation");
  const followed = arrival?.type === "navigate" && Math.abs(performance.timeOrigin - sent?.at) < 2000;
  return followed ? { ...sent, redirected: arrival.redirectCount > 0 } : {};
}

async function dropForgotten() {
  const contractOf = (key) => key.match(/^\/contracts\/(\w+)\//)?.[1];
  const ids = Object.keys(recall(DRAFTS) ?? {}).map(contractOf).filter(Boolean);
  if (!ids.length) return;
  const response = await fetch(`/forgotten?${new URLSearchParams(ids.map((id) => ["id", id]))}`, { headers: { "X-Poll": "1" } });
  const gone = await response.json();
  for (const key of Object.keys(recall(DRAFTS))) if (gone.includes(contractOf(key))) store(key, undefined);
}

export function keepDrafts() {
  const sent = takeSent();
  const { person } = document.body.dataset;
  // Coming back to the reply to a form, a browser would only offer to send it again.
  if (draftOf(sent.key) && !sent.redirected) history.replaceState(null, "", draftOf(sent.key).page);
  if (person === undefined) {
    // An error or the sign-in page: nothing was saved, and it is not known who is here.
    const [link, draft] = [document.querySelector("[data-to-draft]"), draftOf(sent.key)];
    if (link && draft) Object.assign(link, { href: draft.page, hidden: false });
    return;
  }
  if (recall(PERSON) !== person && sent.action !== "/reviewer") sessionStorage.removeItem(DRAFTS);
  remember(PERSON, person);
  if (sent.redirected && !document.querySelector("[data-unsaved]")) store(sent.key, undefined);

  for (const form of all("form").filter(isKept)) {
    asServed(form);
    // Else the browser would bring back, on Back, words that have been saved or are another's.
    for (const field of fieldsOf(form)) if (!field.hasAttribute("autocomplete")) field.autocomplete = "off";
    const key = keyOf(form);
    if (!draftOf(key)) continue;
    const overtaken = restore(form, draftOf(key), sent.key === key);
    if (draftOf(key) && (sent.key !== key || sent.redirected)) announce(form, overtaken);
  }
  dropForgotten().catch(() => {});

  for (const kind of ["input", "change"]) document.addEventListener(kind, ({ target: { form } }) => isKept(form) && record(form));
  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (event.defaultPrevented) return;
    if (actionOf(form) === "/sign-out") sessionStorage.removeItem(DRAFTS);
    else if (form.matches("[method=post]")) remember(SENT, { key: keyOf(form), action: actionOf(form), at: Date.now() });
  });
}
