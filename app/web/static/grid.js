// Getting around a grid that is wider than the screen.

import { all } from "./elements.js";

const matrix = document.getElementById("matrix");
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** Tab stops once in each row; the arrow keys reach the rest. */
function skipCells() {
  for (const link of all(".grid tr:not(.excerpt) td a")) link.tabIndex = -1;
}

skipCells();
matrix.addEventListener("swapped", skipCells);
matrix.addEventListener("keydown", (event) => {
  const cell = event.target.closest(".grid tbody :is(th, td)");
  if (!cell || !STEPS[event.key] || event.altKey) return;
  const [down, right] = STEPS[event.key];
  const rows = all(".grid tbody tr:not(.excerpt)");
  const row = rows[rows.indexOf(cell.parentElement) + down];
  row?.cells[cell.cellIndex + right]?.querySelector("a")?.focus();
  event.preventDefault();
});

/** The questions' headings that are cut off on the left, and on the right. */
function outOfSight() {
  const scroller = document.getElementById("scroller");
  const left = scroller.querySelector("th").getBoundingClientRect().right - 1;
  const right = scroller.getBoundingClientRect().left + scroller.clientWidth + 1;
  const headings = all("[data-question]", scroller).map((th) => [th, th.getBoundingClientRect()]);
  const where = (test) => headings.filter(([, box]) => test(box)).map(([th]) => th);
  return { scroller, left, before: where((box) => box.left < left), after: where((box) => box.right > right) };
}

function nameWhatIsOutOfSight() {
  const { before, after } = outOfSight();
  const [back, on] = all(".beyond button");
  const range = (some) => (some.length > 1 ? `Questions ${some[0].dataset.question} to ${some.at(-1).dataset.question}` : `Question ${some[0].dataset.question}`);
  back.textContent = before.length ? `← ${range(before)}` : "";
  on.textContent = after.length ? `${range(after)} →` : "";
  back.parentElement.hidden = !before.length && !after.length;
}

matrix.addEventListener("click", ({ target }) => {
  if (!target.dataset.step) return;
  const { scroller, left, before, after } = outOfSight();
  if (target.dataset.step > 0) scroller.scrollBy(after[0].getBoundingClientRect().left - left - 1, 0);
  else before.at(-1).scrollIntoView({ block: "nearest", inline: "end" });
});
matrix.addEventListener("scroll", nameWhatIsOutOfSight, true);
matrix.addEventListener("swapped", nameWhatIsOutOfSight);
addEventListener("resize", nameWhatIsOutOfSight);
matrix.querySelector("[data-chosen], [data-question][aria-sort]")?.scrollIntoView({ block: "nearest", inline: "center" });
nameWhatIsOutOfSight();
