// The contract page: showing an answer's quote, and turning a selection into a passage.

import { shortcut } from "./desk.js";
import { all } from "./elements.js";

const text = document.getElementById("text");
const answers = all(".answer");
const opened = () => answers.find((answer) => answer.open);
const calm = matchMedia("(prefers-reduced-motion: reduce)");
const stacked = matchMedia("(max-width: 899px)");
const pages = document.getElementById("pages");
let selected = null;

function show(answer, behavior) {
  const number = answer?.dataset.question;
  for (const mark of all("mark", text)) mark.classList.toggle("lit", mark.dataset.questions.split(" ").includes(number));
  if (!answer) return;
  history.replaceState(null, "", `?${pages ? "view=pages&" : ""}q=${number}`);
  for (const link of all("#next, .views a")) link.search = link.search.replace(/q=.*/, `q=${number}`);
  for (const marks of all("#pages .marks")) marks.src = marks.src.replace(/question=.*/, `question=${number}`);
  if (!stacked.matches) reveal(answer.querySelector("blockquote"), behavior);
  answer.scrollIntoView({ block: "nearest" });
}

/** Goes to the quote's page, and then to its first box there. */
async function revealOnPage(quote) {
  const figure = document.getElementById(`page-${quote.querySelector("a").dataset.page}`);
  const [image, marks] = figure.children;
  figure.scrollIntoView();
  const [svg] = await Promise.all([fetch(marks.src).then((reply) => reply.text()), image.decode().catch(() => {})]);
  const top = parseFloat(svg.match(/<rect [^>]*y="([\d.]+)%"/)?.[1] ?? 0) / 100;
  figure.scrollIntoView();
  const pane = stacked.matches ? window : figure.closest(".reading");
  pane.scrollBy(0, figure.getBoundingClientRect().top + top * figure.offsetHeight - innerHeight / 3);
}

function reveal(quote, behavior) {
  if (pages) return quote && revealOnPage(quote);
  const mark = quote && (text.querySelector(quote.querySelector("a").hash) ?? text.querySelector(".lit"));
  mark?.scrollIntoView({ block: "center", behavior: calm.matches ? "instant" : behavior });
}

for (const answer of answers) {
  answer.addEventListener("toggle", () => show(opened(), "smooth"));
  answer.addEventListener("click", (event) => {
    const quote = event.target.closest("blockquote");
    if (!quote) return;
    event.preventDefault();
    reveal(quote, "smooth");
  });
}
show(opened(), "instant");

document.addEventListener("keydown", (event) => {
  const step = { j: 1, k: -1 }[shortcut(event)];
  const next = step && answers[answers.indexOf(opened()) + step];
  if (!next) return;
  next.open = true;
  next.querySelector("summary").focus({ preventScroll: true });
});

const LETTER = /[\p{Script=Latin}\p{Script=Greek}\p{Script=Cyrillic}\p{Nd}\p{M}]/u;

/** The selected words, and their offset in code points: JavaScript's own count is of UTF-16 units. */
function selectedPassage() {
  const selection = getSelection();
  if (selection.isCollapsed || !selection.getRangeAt(0).intersectsNode(text)) return null;
  const range = selection.getRangeAt(0);
  const whole = text.textContent;
  const offset = (node, within, outside) => {
    if (!text.contains(node)) return outside;
    const before = new Range();
    before.setStart(text, 0);
    before.setEnd(node, within);
    return before.toString().length;
  };
  let start = offset(range.startContainer, range.startOffset, 0);
  let end = offset(range.endContainer, range.endOffset, whole.length);
  // A drag seldom starts and stops between words.
  const splitsWord = (at) => LETTER.test(whole[at - 1] ?? "") && LETTER.test(whole[at] ?? "");
  while (splitsWord(start)) start--;
  while (splitsWord(end)) end++;
  while (start < end && /\s/.test(whole[start])) start++;
  const words = whole.slice(start, end).trimEnd();
  return words ? { words, start: [...whole.slice(0, start)].length } : null;
}

function fill() {
  const passage = all(".answer[open] .correcting[open] .passage").at(-1);
  if (!passage || !selected) return;
  passage.querySelector("[name=quote]").value = selected.words;
  passage.querySelector("[name=start]").value = selected.start;
  passage.querySelector("[name=quote]").dispatchEvent(new Event("input", { bubbles: true }));
  selected = null;
}

// A selection made first is kept for the form that opens next.
document.addEventListener("selectionchange", () => {
  const passage = selectedPassage();
  if (passage || text.contains(getSelection().anchorNode)) selected = passage;
  fill();
});

for (const box of all(".correcting, .sentence")) {
  // A box that opens to show restored words must not take the keyboard from her.
  let asked = false;
  box.querySelector("summary").addEventListener("click", () => (asked = true));
  box.addEventListener("toggle", () => {
    if (!box.open || !asked) return;
    fill();
    box.querySelector("[type=radio], [name=value], textarea").focus({ preventScroll: true });
    box.scrollIntoView({ block: "nearest" });
  });
}

const keys = document.getElementById("keys");
if (keys) {
  keys.checked = localStorage.keys !== "off";
  keys.addEventListener("change", () => (localStorage.keys = keys.checked ? "on" : "off"));
}
