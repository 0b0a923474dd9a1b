// The dashboard.

import { api, sentence } from "../lib/api.js";
import { el, fill, find, plural } from "../lib/dom.js";
import { actions, PROJECT, refresh } from "../lib/page.js";
import { toast } from "../lib/toast.js";
import { followRun } from "./runs.js";

actions({
  async recalculate() {
    const { changed } = await api("POST", `${PROJECT}/recalculate`);
    await refresh();
    toast(`Recalculated: ${plural(changed, "score")} changed.`);
  },
});

/** @type {string[]} What the import had to say, left here by the wizard. */
const notes = JSON.parse(sessionStorage.getItem(PROJECT) ?? "[]");
sessionStorage.removeItem(PROJECT);

function showNotes() {
  find("#arrival").hidden = !notes.length;
  fill(
    find("#arrival"),
    notes.map((note) => el("p", {}, sentence(note))),
  );
}

showNotes();
await followRun();
showNotes();
