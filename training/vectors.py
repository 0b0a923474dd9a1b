"""Encode each text once and keep its vectors on disk, since encoding is the slowest part of training."""

import pickle
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from mqmkit.markers.offline.convert import converted
from mqmkit.markers.offline.encoder import WIDTH, Encoder, Words


class Vectors:
    def __init__(self, folder: Path) -> None:
        self._rows, self._listing = folder / "vectors.f16", folder / "vectors.pickle"
        self._index: dict[str, tuple[int, np.ndarray]] = {}
        if self._listing.exists():
            self._index = pickle.loads(self._listing.read_bytes())
            self._map()

    def add(self, texts: Iterable[str]) -> None:
        new = [text for text in dict.fromkeys(texts) if text not in self._index]
        if not new:
            return
        encoder = Encoder(converted(None, print))
        row = sum(len(table) for _, table in self._index.values())
        with self._rows.open("ab") as file:
            file.truncate(row * WIDTH * 2)  # drops what an interrupted run left
            for start in range(0, len(new), 2000):
                print(f"encoding {start} of {len(new)}", flush=True)
                for words in encoder.encode(new[start : start + 2000]):
                    table = np.column_stack([words.spans, words.pieces, words.rarest]).astype(np.int32)
                    self._index[words.text] = (row, table)
                    file.write(words.vectors.astype(np.float16).tobytes())
                    row += len(words)
        encoder.close()
        self._listing.write_bytes(pickle.dumps(self._index))
        self._map()

    def _map(self) -> None:
        self._all = np.asarray(np.memmap(self._rows, np.float16, "r")).reshape(-1, WIDTH)

    def count(self, text: str) -> int:
        return len(self._index[text][1])

    def __getitem__(self, text: str) -> Words:
        row, table = self._index[text]
        return Words(text, table[:, :2], table[:, 2], table[:, 3], self._all[row : row + len(table)].astype(np.float32))
