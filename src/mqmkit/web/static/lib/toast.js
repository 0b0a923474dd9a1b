// Tell the user something, briefly.

import { el, find } from "./dom.js";

/**
 * An error stays until it is closed or the next toast comes. Returns a function that removes it.
 * @param {string} message
 * @param {{ error?: boolean, action?: { label: string, run: () => unknown } }} [options]
 */
export function toast(message, { error = false, action } = {}) {
  const element = el("div", { class: error ? "toast error" : "toast" }, el("span", {}, message));
  const close = () => element.remove();
  const button = action ?? (error ? { label: "Close", run: close } : null);
  if (button) {
    const onclick = () => {
      close();
      button.run();
    };
    element.append(el("button", { type: "button", onclick }, button.label));
  }
  find("#toasts").replaceChildren(element);
  if (!error) setTimeout(close, action ? 12000 : 5000);
  return close;
}

/** For a new try at what failed. */
export function clearToasts() {
  find("#toasts").replaceChildren();
}

/** @param {unknown} error */
export function toastError(error) {
  toast(error instanceof Error ? error.message : String(error), { error: true });
}
