// The quality panel.

import { ApiError, api } from "../lib/api.js";
import { confirm } from "../lib/dialog.js";
import { find, plural } from "../lib/dom.js";
import { actions, control, PROJECT, refresh } from "../lib/page.js";
import { toast } from "../lib/toast.js";
import { arrangeMarker, markerChoice } from "./marker.js";
import { followRun } from "./runs.js";

const chooser = () => find("#chooser", HTMLDialogElement);
const form = () => find("#chooser form", HTMLFormElement);
const arrange = () => arrangeMarker(form(), form().dataset.mode === "classic");

/** @param {boolean} replaceAll */
async function start(replaceAll) {
  try {
    const { recalculated } = await api("POST", `${PROJECT}/start`, { replace_all: replaceAll });
    if (recalculated === null) return;
    toast(`Recalculated: ${recalculated ? `${plural(recalculated, "score")} changed` : "every score was up to date"}.`);
  } finally {
    await refresh();
    followRun();
  }
}

actions({
  choose() {
    form().reset();
    arrange();
    chooser().showModal();
  },
  close: () => chooser().close(),
  async assign() {
    const choice = markerChoice(form());
    const threshold = control(form(), "threshold").value;
    try {
      if (choice) await api("PUT", `${PROJECT}/marker`, { ...choice, threshold: threshold ? Number(threshold) : null });
      else await api("DELETE", `${PROJECT}/marker`);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      find("[role=alert]", HTMLElement, form()).textContent = error.message;
      return;
    }
    chooser().close();
    await refresh();
  },
  start: () => start(false),
  async replace() {
    const { marks, reviewed } = await api("GET", `${PROJECT}/quality`);
    const going = `${plural(marks, "mark")} and ${plural(reviewed, "review")} by people`;
    const text = `This removes ${going}, then marks every translation again. History can bring them back.`;
    if (await confirm({ title: "Replace everything?", text, agree: "Remove and start" })) await start(true);
  },
  async cancel(button) {
    await api("POST", `${PROJECT}/runs/${button.dataset.id}/cancel`);
    await refresh();
  },
});

document.addEventListener("change", arrange);
followRun();
