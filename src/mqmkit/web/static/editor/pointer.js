// Turn clicks, taps and drags on a text into spans that are snapped to words.

/** @import { Span } from "./model.js" */
/** @import { TextView } from "./text.js" */

/**
 * @typedef {object} Gesture
 * @property {TextView} view
 * @property {Span} span
 * @property {"click" | "tap" | "drag"} kind
 * @property {boolean} extend Shift was held
 * @property {boolean} add Ctrl or Cmd was held
 */

export const coarse = matchMedia("(pointer: coarse)");
const SETTLE = 500; // ms without change, after which a selection made with a phone's own handles is taken

/**
 * @param {HTMLElement} area
 * @param {(node: Node) => TextView | undefined} viewOf the text in whose cell a node lies
 * @param {(gesture: Gesture) => void} onGesture
 * @param {(event: MouseEvent) => void} onOtherClick
 */
export function watchPointer(area, viewOf, onGesture, onOtherClick) {
  /** @type {PointerEvent | null} */
  let down = null;
  let dragged = false;
  let timer = 0;

  /** @param {TextView | undefined} view @param {boolean} add */
  function takeDrag(view, add) {
    const selection = getSelection();
    if (!view || !selection || selection.isCollapsed) return false;
    const span = view.covered(selection.getRangeAt(0));
    if (span[0] === span[1]) return false;
    selection.removeAllRanges();
    onGesture({ view, span: view.units.snapped(span), kind: "drag", extend: false, add });
    return true;
  }

  area.addEventListener("pointerdown", (event) => {
    down = event;
    dragged = false;
  });
  // The browser's own Shift-click and double click would select by its idea of a word.
  area.addEventListener("mousedown", (event) => {
    if ((event.shiftKey || event.detail === 2) && viewOf(/** @type {Node} */ (event.target))) event.preventDefault();
  });
  document.addEventListener("pointerup", (event) => {
    if (down?.pointerType !== "mouse" || event.button !== 0) return;
    const view = viewOf(/** @type {Node} */ (down.target));
    const far = Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > 3;
    if (far || view?.element.textContent === getSelection()?.toString())
      dragged = takeDrag(view, event.ctrlKey || event.metaKey);
    down = null;
  });
  document.addEventListener("selectionchange", () => {
    clearTimeout(timer);
    const anchor = getSelection()?.anchorNode;
    if (anchor && down && down.pointerType !== "mouse") timer = setTimeout(takeDrag, SETTLE, viewOf(anchor), false);
  });
  area.addEventListener("click", (event) => {
    if (dragged) return;
    const finger = down !== null && down.pointerType !== "mouse";
    const view = viewOf(/** @type {Node} */ (event.target));
    const span = view?.stopAt(event.clientX, event.clientY, finger ? 14 : 6);
    if (!view || !span) return onOtherClick(event);
    const add = event.ctrlKey || event.metaKey;
    onGesture({ view, span, kind: finger ? "tap" : "click", extend: event.shiftKey, add });
  });
}
