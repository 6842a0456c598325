// Starts an export without leaving the page, and saves the file as soon as it is ready.

import { update } from "./desk.js";
import { all } from "./elements.js";

const [list, problem] = ["exports", "export-problem"].map((id) => document.getElementById(id));

// The tab remembers what it asked for, since she may filter or turn the page meanwhile.
function saveWhatIsReady() {
  for (const link of all("a.button", list)) {
    if (!sessionStorage.getItem(link.pathname)) continue;
    sessionStorage.removeItem(link.pathname);
    // As a download it is no navigation, so one file does not cancel another.
    Object.assign(link.cloneNode(), { download: "" }).click();
  }
}

async function start(form, button) {
  const body = new FormData(form, button);
  const response = await fetch(form.action, { method: "POST", body, headers: { Accept: "application/json" } });
  const reply = await response.json();
  if (!reply.file) return reply.error;
  sessionStorage.setItem(reply.file, "wanted");
  await update();
  saveWhatIsReady();
}

document.addEventListener("submit", async (event) => {
  const menu = event.target.closest(".export");
  if (!menu) return;
  event.preventDefault();
  menu.open = false;
  menu.firstElementChild.textContent = "Exporting…";
  const error = await start(event.target, event.submitter).catch(() => "The desk did not answer. Check that it is running, and try again.");
  menu.firstElementChild.textContent = "Export";
  Object.assign(problem, { textContent: error ?? "", hidden: !error });
});

list.addEventListener("swapped", saveWhatIsReady);
saveWhatIsReady();
