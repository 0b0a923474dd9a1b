// A project's downloads, history and settings.

import { ApiError, api, sentence, UNREACHABLE } from "../lib/api.js";
import { confirm } from "../lib/dialog.js";
import { el, plural } from "../lib/dom.js";
import { actions, PROJECT, refresh } from "../lib/page.js";
import { toast, toastError } from "../lib/toast.js";

/** @param {string | undefined} id */
async function undo(id) {
  const { change, restored, kept } = await api("POST", `${PROJECT}/changes/${id}/undo`);
  await refresh();
  const left = kept ? ` Kept ${kept} that a person has reviewed since.` : "";
  const action = restored ? { label: "Undo", run: () => undo(change).catch(toastError) } : undefined;
  toast(`Restored ${plural(restored, "segment")}.${left}`, { action });
}

/** Fetched here, not by a link, to show the wait and what the format left out. @param {HTMLElement} button */
async function download(button) {
  const about = button.previousElementSibling;
  for (const old of about?.querySelectorAll(".note") ?? []) old.remove();
  /** @param {string} kind @param {string} text */
  const say = (kind, text) => about?.append(el("p", { class: `note small ${kind}`, role: "alert" }, sentence(text)));
  const response = await fetch(`${PROJECT}/download?format=${button.dataset.format}`).catch(() => {
    throw new ApiError(UNREACHABLE, 0);
  });
  if (!response.ok) {
    say("error", (await response.json()).error);
    return;
  }
  const href = URL.createObjectURL(await response.blob());
  el("a", { href, download: button.dataset.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  for (const note of JSON.parse(response.headers.get("mqmkit-notes") ?? "[]")) say("warning", note);
}

actions({
  undo: (button) => undo(button.dataset.id),
  download,
  async delete(button) {
    const name = button.dataset.name ?? "";
    const text = "Its files, marks and history go with it. This cannot be undone.";
    if (!(await confirm({ title: "Delete this project?", text, agree: "Delete for good", typed: name }))) return;
    await api("DELETE", `${PROJECT}?${new URLSearchParams({ name })}`);
    location.assign("/");
  },
});

document.addEventListener("change", async ({ target }) => {
  if (!(target instanceof HTMLInputElement || target instanceof HTMLSelectElement) || target.form?.id !== "settings")
    return;
  try {
    await api("PATCH", `${PROJECT}/settings`, { [target.name]: "checked" in target ? target.checked : target.value });
    toast("Saved.");
  } catch (error) {
    toastError(error);
    await refresh().catch(() => target.form?.reset());
  }
});
