// Ask before something that is hard to take back.

import { el } from "./dom.js";

/**
 * Resolves to whether the user agreed. With `typed`, they must type that text first.
 * @param {{ title: string, text: string, agree: string, typed?: string }} question
 * @returns {Promise<boolean>}
 */
export function confirm({ title, text, agree, typed }) {
  const yes = el("button", { class: "primary danger", value: "yes", disabled: typed !== undefined }, agree);
  const input = el("input", { autocomplete: "off", autocapitalize: "off", spellcheck: "false" });
  input.addEventListener("input", () => {
    yes.disabled = input.value.trim() !== typed?.trim();
  });
  const label = el("span", {}, "To confirm, type ", el("strong", {}, typed));
  const form = el(
    "form",
    { class: "stack", method: "dialog" },
    el("h2", {}, title),
    el("p", {}, text),
    typed !== undefined && el("label", { class: "field" }, label, input),
    el("div", { class: "row end" }, el("button", { type: "button", onclick: () => dialog.close() }, "Cancel"), yes),
  );
  const dialog = el("dialog", { "aria-label": title }, form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}
