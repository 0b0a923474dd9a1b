"""Rebuild the offline marker's weights: python -m training DATA_FOLDER WORK_FOLDER"""

import argparse
import random
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save_file

from mqmkit.markers.offline.model import WEIGHTS
from training import basis, clean, corpus, measure
from training.corpus import Example
from training.dataset import Dataset
from training.fit import fit, strictness
from training.network import Head
from training.planting import plant
from training.vectors import Vectors

# The epochs and dropout of each head. Heads that trust the words' vectors to different degrees err differently.
HEADS = ((3, 0.25), (3, 0.65), (5, 0.12), (5, 0.12))


def nearly_clean(example: Example) -> bool:
    marks = [mark for rating in example.ratings for mark in rating]
    return not any(mark.major for mark in marks) and len(marks) <= len(example.ratings) // 2


def faulty_copies(example: Example) -> float:
    """More of the kinds of text that there is little of, and none of long ones, which only cost more to encode."""
    if len(example.source) > 170 or len(example.target) > 200:
        return 0
    if example.origin == "interface":
        return 1.1 if example.source.count(" ") > 3 else 0.2
    return {"bio": 1, "everyday": 12}.get(example.origin, 3)


def prepare(data: Path, work: Path) -> tuple[Dataset, np.ndarray, np.ndarray]:
    examples = [*corpus.thinned(corpus.rated(data)), *clean.interface_strings(), *clean.everyday_sentences()]
    vectors = Vectors(work)
    vectors.add(text for example in examples for text in (example.source, example.target))
    good = [example for example in examples if nearly_clean(example)]
    sample = random.Random(0).sample([e for e in good if not e.held_out and len(e.target) < 200], 14_000)
    pairs = [(vectors[example.source], vectors[example.target]) for example in sample]
    pairs = [pair for pair in pairs if all(map(len, pair))]
    centre = basis.centre_of(pairs)
    directions = basis.basis_of(pairs, centre).astype(np.float16).astype(np.float32)  # as they will ship
    del pairs
    planted = list(plant(good, faulty_copies, vectors, centre))
    vectors.add(text for example in planted for text in (example.source, example.target))
    return Dataset(examples + planted, vectors, centre, directions), centre, directions


def finish(data: Dataset, centre: np.ndarray, directions: np.ndarray, heads: list[Head], output: Path) -> None:
    alone, compared = (measure.marked(data, measure.held_out_logits(data, heads, peers)) for peers in (False, True))
    calibration = measure.calibrate(alone + compared, strictness(data))
    print("Held-out documents, each translation alone:")
    measure.report(alone, calibration)
    print("Held-out documents, compared with the other translations of their source:")
    measure.report([result for result in compared if result[0].by_people], calibration)
    weights = {"centre": centre, "basis": directions.astype(np.float16), "calibration": calibration}
    for number, head in enumerate(heads):
        weights |= {f"{number}/{name}": values.half().numpy() for name, values in head.state_dict().items()}
    save_file({name: np.ascontiguousarray(values) for name, values in weights.items()}, output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds wmt-mqm/ and bio-mqm/")
    parser.add_argument("work", type=Path, help="for the encoded texts (4 GB), which a second run reuses")
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)  # sums in a fixed order
    data, centre, directions = prepare(arguments.data, arguments.work)
    heads = [fit(data, seed % 2, epochs, dropout) for seed, (epochs, dropout) in enumerate(HEADS)]
    finish(data, centre, directions, heads, arguments.output)


if __name__ == "__main__":
    main()
