// A scorecard's figures, as the server's pages show them.

import { el } from "../lib/dom.js";

/** @param {number | null} score */
export function scoreText(score) {
  return score === null ? "–" : score.toFixed(2);
}

/** @param {string | null} verdict */
export function verdictBadge(verdict) {
  return verdict && el("span", { class: `badge ${verdict}` }, verdict.charAt(0).toUpperCase() + verdict.slice(1));
}
