"""Find the directions in the encoder's space that a word shares with its translation."""

import numpy as np

from mqmkit.markers.offline.encoder import Words
from mqmkit.markers.offline.features import SHARED

OWN = 160


def similarity(a: Words, b: Words, centre: np.ndarray) -> np.ndarray:
    ours, theirs = (words.vectors - centre for words in (a, b))
    return ours @ theirs.T / np.outer(np.linalg.norm(ours, axis=1), np.linalg.norm(theirs, axis=1))


def centre_of(pairs: list[tuple[Words, Words]]) -> np.ndarray:
    return np.concatenate([words.vectors for pair in pairs for words in pair]).mean(axis=0)


def basis_of(pairs: list[tuple[Words, Words]], centre: np.ndarray) -> np.ndarray:
    """Discriminant analysis: directions in which words differ much, but words that translate each other little.

    The main directions of the remaining space follow; they hold a word's language and form.
    """
    ours, theirs = [], []
    for a, b in pairs:
        fit = similarity(a, b, centre)
        partner = fit.argmax(axis=1)
        mutual = (fit.argmax(axis=0)[partner] == np.arange(len(a))) & (fit.max(axis=1) > 0.35)
        ours.append(a.vectors[mutual])
        theirs.append(b.vectors[partner[mutual]])
    ours, theirs = np.concatenate(ours) - centre, np.concatenate(theirs) - centre
    total = (ours.T @ ours + theirs.T @ theirs).astype(np.float64) / (2 * len(ours))
    within = ((ours - theirs).T @ (ours - theirs)).astype(np.float64) / (2 * len(ours))
    spread, axes = np.linalg.eigh(within)
    whiten = axes / np.sqrt(spread + 0.3 * spread.mean())
    ratios, axes = np.linalg.eigh(whiten.T @ total @ whiten)
    shared = (whiten @ axes / ratios**0.25)[:, ::-1][:, :SHARED]
    shared /= np.sqrt(np.trace(shared.T @ total @ shared) / SHARED)
    explained = total @ shared
    spread, axes = np.linalg.eigh(total - explained @ np.linalg.solve(shared.T @ explained, explained.T))
    rest = np.eye(len(total)) - shared @ np.linalg.solve(shared.T @ explained, explained.T)
    own = rest @ (axes[:, -OWN:] / np.sqrt(spread[-OWN:]))
    return np.hstack([shared, own]).astype(np.float32)
