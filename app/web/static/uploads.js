// Dropping files and folders on the grid.

import { update } from "./desk.js";
import { make } from "./elements.js";

const drop = document.querySelector(".drop");
const [sending, problems, chooser] = [".sending", ".problems", "[type=file]"].map((s) => drop.querySelector(s));
const waiting = [];
const suffixes = chooser.accept.split(",");
let batch = "";

/**
 * Files go one to a request, so that one bad or huge file costs only itself. Each has its `path`,
 * and either a `file`, or as `held` the field that tells the desk why it stays behind.
 */
async function upload(entries) {
  const idle = !waiting.length;
  waiting.push(...entries.map((each) => (each.file?.size > drop.dataset.limit * 2 ** 20 ? { path: each.path, held: "too_large" } : each)));
  if (!idle) return;
  batch = "";
  problems.replaceChildren();
  for (let sent = 1, shown = 0; waiting.length; sent++) {
    const { path, file } = waiting[0];
    sending.textContent = `Reading ${path} (${sent} of ${sent - 1 + waiting.length})…`;
    const problem = await send(waiting[0]);
    // What the desk cannot even be told of stays on the page.
    if (problem && (!file || (await send({ path, held: "unsent" })))) {
      problems.append(make("li", { textContent: `${path} was not added. ${problem}` }));
    }
    if (waiting.length === 1 || Date.now() - shown > 1000) {
      await update().catch(() => {});
      shown = Date.now();
    }
    waiting.shift();
  }
  sending.textContent = "";
}

/** Returns what went wrong, if the desk has no record of it. */
async function send({ path, file, held }) {
  const body = new FormData();
  body.append("csrf", drop.elements.csrf.value);
  body.append("batch", batch);
  if (file) body.append("file", file, path);
  else body.append(held, path);
  try {
    const reply = await (await fetch(drop.action, { method: "POST", body, headers: { Accept: "application/json" } })).json();
    batch = reply.batch ?? batch;
    return reply.error;
  } catch {
    return "Check that the desk is running, and try again.";
  }
}

/** A dropped file, or the files in a dropped folder. */
async function filesIn(entry) {
  const path = entry.fullPath.slice(1);
  if (entry.isFile) return [await new Promise((done) => entry.file((file) => done({ path, file }), () => done({ path, held: "unsent" })))];
  const reader = entry.createReader();
  const found = [];
  for (let some; (some = await new Promise((done, fail) => reader.readEntries(done, fail))).length; ) {
    for (const child of some) found.push(...(await filesIn(child)));
  }
  return found.flatMap(ofFolder);
}

/** A folder holds more than contracts. Hidden files and Word's lock files are not worth a word. */
function ofFolder(entry) {
  if (/\/(\.|~\$)/.test(entry.path)) return [];
  const wanted = suffixes.some((suffix) => entry.path.toLowerCase().endsWith(suffix));
  return [wanted ? entry : { path: entry.path, held: "passed_over" }];
}

drop.addEventListener("change", ({ target }) => {
  const entries = [...target.files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
  upload(target.webkitdirectory ? entries.flatMap(ofFolder) : entries);
  target.value = "";
});
// The whole page takes a drop; otherwise a near miss would open the file in place of the desk.
addEventListener("dragover", (event) => {
  event.preventDefault();
  drop.classList.add("over");
});
addEventListener("dragleave", () => drop.classList.remove("over"));
addEventListener("drop", async (event) => {
  event.preventDefault();
  drop.classList.remove("over");
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  const found = items.map((item) => (item.webkitGetAsEntry() ? filesIn(item.webkitGetAsEntry()) : [{ path: item.getAsFile().name, file: item.getAsFile() }]));
  upload((await Promise.all(found)).flat());
});
addEventListener("beforeunload", (event) => sending.textContent && event.preventDefault());
