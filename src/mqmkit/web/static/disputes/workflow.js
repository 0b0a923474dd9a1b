// Move a project through its steps: the actions of templates/disputes/steps.html.

import { api } from "../lib/api.js";
import { confirm } from "../lib/dialog.js";
import { find, plural } from "../lib/dom.js";
import { actions, control, PROJECT, refresh } from "../lib/page.js";
import { toast } from "../lib/toast.js";

/** Closing and reopening change what the whole page offers. @param {HTMLElement} button */
async function move(button, anyway = false) {
  await api("POST", `${PROJECT}/workflow/move`, {
    to: button.dataset.to,
    leaving: find("#workflow").dataset.step,
    anyway,
  });
  location.reload();
}

actions({
  move: (button) => move(button),
  async closeProject(button) {
    const open = (await api("GET", `${PROJECT}/proposals?status=open&limit=5000`)).length;
    const left = open ? ` ${plural(open, "proposal")} will stay undecided.` : "";
    const text = `It becomes read-only for everyone, and a run under way is cancelled.${left} A manager can reopen it.`;
    if (await confirm({ title: "Close this project?", text, agree: "Close the project" })) await move(button, open > 0);
  },
  async reopenProject() {
    await api("POST", `${PROJECT}/workflow/reopen`);
    location.reload();
  },
  async setSteps(form) {
    const steps = control(/** @type {HTMLFormElement} */ (form), "steps").value.split(",");
    await api("PUT", `${PROJECT}/workflow/steps`, { steps });
    await refresh();
    toast("Saved.");
  },
});
