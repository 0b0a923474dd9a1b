"""Turn texts into words, each with the encoder's vector for it in its context."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mqmkit.markers.offline.convert import VOCABULARY
from mqmkit.markers.offline.pieces import FIRST, LAST, Splitter, Word

Floats = NDArray[np.float32]
Ints = NDArray[np.intp]

WIDTH = 768
SENTENCE_ENDS = frozenset(".!?。！？।؟")
_WINDOW = 200  # pieces encoded together; a longer text is encoded in parts
_BATCH = 512  # pieces in one call


@dataclass(frozen=True, slots=True)
class Words:
    """A text's words. A punctuation mark is one too."""

    text: str
    spans: Ints  # a row of start and end for each word
    pieces: Ints  # how many of the encoder's pieces make each word
    rarest: Ints  # the highest id among them; the vocabulary is roughly in order of frequency
    vectors: Floats

    def __len__(self) -> int:
        return len(self.spans)

    def __getitem__(self, part: slice) -> "Words":
        return Words(self.text, self.spans[part], self.pieces[part], self.rarest[part], self.vectors[part])

    def strings(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans.tolist()]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Encoder:
    def __init__(self, folder: Path, workers: int | None = None) -> None:
        workers = workers or min(cores(), 8)
        # A thread a batch: several threads on one small batch spend their time waiting for each other.
        self._pool = ThreadPoolExecutor(workers)
        loading = self._pool.submit(_load, folder, workers)
        self.splitter = Splitter(folder / VOCABULARY)
        self._model = loading.result()

    def encode(self, texts: Sequence[str]) -> list[Words]:
        split = [self.splitter.split(text) for text in texts]
        windows = [(n, ids) for n, text in enumerate(texts) for ids in _windows(text, split[n])]
        batches = list(_batches([len(ids) + 2 for _, ids in windows]))
        states = self._pool.map(self.forward, ([[FIRST, *windows[i][1], LAST] for i in batch] for batch in batches))
        rows = dict(zip((i for batch in batches for i in batch), (row for s in states for row in s), strict=True))
        parts: list[list[Floats]] = [[np.empty((0, WIDTH), np.float32)] for _ in texts]
        for i, (n, ids) in enumerate(windows):
            parts[n].append(rows[i][1 : len(ids) + 1])
        return [_words(*each) for each in zip(texts, split, map(np.concatenate, parts), strict=True)]

    def forward(self, batch: list[list[int]]) -> Floats:
        from ctranslate2 import Device

        state = self._model.forward_batch(batch).last_hidden_state
        return np.array(state if state.device == "cpu" else state.to_device(Device.cpu), np.float32)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
        self._model = None


def _load(folder: Path, workers: int) -> Any:
    import ctranslate2

    if ctranslate2.get_cuda_device_count():
        try:
            model = ctranslate2.Encoder(str(folder), "cuda")
            model.forward_batch([[FIRST, LAST]])
        except RuntimeError:
            pass  # a driver without CUDA's libraries shows a GPU that cannot be used
        else:
            return model
    return ctranslate2.Encoder(str(folder), "cpu", inter_threads=workers, intra_threads=1)


def _windows(text: str, words: list[Word]) -> Iterator[list[int]]:
    """All of a text's ids, in parts that end with a sentence where one ends in reach."""
    ids = [number for _, _, numbers in words for number in numbers]
    final = [text[start] in SENTENCE_ENDS for start, _, numbers in words for _ in numbers]
    start = 0
    while start < len(ids):
        end = start + _WINDOW
        if end < len(ids):
            end = next((i for i in range(end, start + _WINDOW // 3, -1) if final[i - 1]), end)
        yield ids[start:end]
        start = end


def _batches(lengths: list[int]) -> Iterator[list[int]]:
    """Indices grouped by length, so that little is padding."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > _BATCH:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def _words(text: str, words: list[Word], vectors: Floats) -> Words:
    table = np.array([(start, end, len(ids), max(ids)) for start, end, ids in words], np.intp).reshape(-1, 4)
    counts = table[:, 2]
    firsts = np.cumsum(counts) - counts
    means = vectors[firsts]
    for word in np.flatnonzero(counts > 1):
        means[word] = vectors[firsts[word] : firsts[word] + counts[word]].mean(axis=0)
    return Words(text, table[:, :2], counts, table[:, 3], means)
