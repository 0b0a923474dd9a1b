"""The editor's rows as arrays in memory. After a save, only the block that it touched is read again."""

import threading
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from mqmkit.core.model import Unfinished
from mqmkit.services.remit import Remit
from mqmkit.store import grid
from mqmkit.store.database import Db, Store
from mqmkit.store.positions import block_positions, revisions

Numbers = NDArray[np.int32]
Mask = NDArray[np.bool_]
ROW = ("position", "layer", "state", "stale", "system", "lang", "doc", "file", "empty", "in_scope")
MARK = ("row", "type", "severity", "author", "false_positive")
NONE = ""  # the layer of a row that has no rating, and the severity of a mark that has none


class Names(dict[str, int]):
    """Numbers for names, in the order in which they were met."""

    def __missing__(self, name: str) -> int:
        self[name] = len(self)
        return self[name]


@dataclass(frozen=True)
class Index:
    """A row is a translation in one layer. Names stand in the columns as their numbers."""

    rows: dict[str, Numbers]
    scores: NDArray[np.float64]  # NaN where there is none
    marks: dict[str, Numbers]
    numbers: dict[str, int]
    names: list[str]

    def equals(self, column: Numbers, *names: str) -> Mask:
        wanted = np.zeros(len(self.names), bool)
        wanted[[self.numbers[name] for name in names if name in self.numbers]] = True
        return wanted[column]

    def counts(self, column: Numbers) -> dict[str, int]:
        counts = np.bincount(column)
        return {self.names[number]: int(counts[number]) for number in np.flatnonzero(counts)}


@dataclass(frozen=True)
class _Block:
    revision: int
    rows: Numbers
    scores: NDArray[np.float64]
    marks: Numbers


class _Blocks:
    def __init__(self, store: Store, project_id: int, layers: tuple[str, ...], unfinished: Unfinished) -> None:
        self._store, self._project_id, self._layers, self._unfinished = store, project_id, layers, unfinished
        self._turn = threading.Lock()
        self._names = Names({NONE: 0})
        self._blocks: dict[int, _Block] = {}
        self._whole: Index | None = None

    def current(self) -> Index:
        with self._turn, self._store.read() as db:
            for number, revision in revisions(db, self._project_id):
                if number not in self._blocks or self._blocks[number].revision != revision:
                    self._blocks[number], self._whole = self._read(db, number, revision), None
            self._whole = self._whole or self._joined()
            return self._whole

    def _read(self, db: Db, number: int, revision: int) -> _Block:
        names, where = self._names, (db, self._project_id, block_positions(number))
        rated: dict[int, list[tuple[str, str, float | None, bool]]] = {}
        for position, layer, state, score, stale in grid.rating_facts(*where, self._layers):
            rated.setdefault(position, []).append((layer, state, score, stale))
        rows: list[int] = []
        scores: list[float | None] = []
        row_of: dict[tuple[int, str], int] = {}
        for position, system, lang, doc, file, empty, in_scope in grid.translation_facts(*where, self._unfinished):
            facts = (names[system], names[lang], names[doc], names[file], empty, in_scope)
            for layer, state, score, stale in rated.get(position) or [(NONE, "unrated", None, False)]:
                row_of[position, layer] = len(scores)
                rows += (position, names[layer], names[state], stale, *facts)
                scores.append(0 if empty and in_scope else score)
        marks = [
            (row_of[position, layer], names[type], names[severity or NONE], names[author], false_positive)
            for position, layer, type, severity, author, false_positive in grid.issue_facts(*where, self._layers)
        ]
        return _Block(
            revision,
            np.array(rows, np.int32).reshape(-1, len(ROW)).T.copy(),
            np.array(scores, float),
            np.array(marks, np.int32).reshape(-1, len(MARK)).T.copy(),
        )

    def _joined(self) -> Index:
        blocks = list(self._blocks.values())
        rows = np.concatenate([block.rows for block in blocks], axis=1)
        scores = np.concatenate([block.scores for block in blocks])
        marks = dict(zip(MARK, np.concatenate([block.marks for block in blocks], axis=1), strict=True))
        starts = np.cumsum([0] + [len(block.scores) for block in blocks], dtype=np.int32)
        marks["row"] += np.repeat(starts[:-1], [block.marks.shape[1] for block in blocks])
        for number, block, start, end in zip(list(self._blocks), blocks, starts, starts[1:], strict=False):
            self._blocks[number] = replace(block, rows=rows[:, start:end], scores=scores[start:end])  # one copy of each
        return Index(dict(zip(ROW, rows, strict=True)), scores, marks, dict(self._names), list(self._names))


_blocks_of = lru_cache(maxsize=16)(_Blocks)


def index_of(store: Store, remit: Remit) -> Index:
    return _blocks_of(store, remit.project.id, remit.layers, remit.project.settings.unfinished).current()
