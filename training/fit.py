"""Train the head."""

from collections.abc import Iterator

import numpy as np
import torch
from torch.nn import functional

from mqmkit.markers.offline.features import PEER_FEATURES
from mqmkit.markers.offline.head import CLASSES, RATED, Batch
from training.corpus import Example
from training.dataset import Dataset
from training.network import Head

# How often an example is drawn in an epoch.
DRAWS = {"ted": 1.5, "wmt23-ende": 1.5, "wmt23-zhen": 1.5, "bio": 0.6, "interface": 0.8, "everyday": 4, "planted": 0.7}
_WORDS_A_STEP = 3000


def _group(example: Example) -> str:
    """Examples whose share of errors says nothing about translations in general get an offset of their own."""
    if example.origin == "bio":  # its raters differ tenfold in how much they mark
        return example.source_lang + example.target_lang
    return "planted" if example.planted else ""


def batches(data: Dataset, order: np.ndarray, words: int) -> Iterator[np.ndarray]:
    yield from np.split(order, np.flatnonzero(np.diff(np.cumsum(data.sizes[order]) // words)) + 1)


def as_tensors(batch: Batch, with_peers: np.ndarray) -> Batch:
    features = torch.from_numpy(batch.features).float()
    features[:, -PEER_FEATURES:] *= torch.from_numpy(with_peers)[:, None]
    return batch._replace(features=features, projected=torch.from_numpy(batch.projected).float())


def fit(data: Dataset, seed: int, epochs: int, **shape: float) -> Head:
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    groups = sorted({_group(example) for example in data.examples})
    group = np.array([groups.index(_group(example)) for example in data.examples])
    draws = np.array([0 if e.held_out else DRAWS[e.origin.split()[0]] for e in data.examples])
    steps = []
    for _ in range(epochs):
        order = np.repeat(np.arange(len(draws)), (draws + rng.random(len(draws))).astype(int))
        steps += batches(data, rng.permutation(order), _WORDS_A_STEP)
    sample, _ = data.batch(steps[0])
    head = Head(sample.features.shape[1], sample.projected.shape[1], **shape)
    offsets = torch.zeros(len(groups), len(RATED))
    offsets[groups.index("planted")] = -2
    offsets.requires_grad_()
    optimiser = torch.optim.AdamW(
        [{"params": head.parameters(), "weight_decay": 0.1}, {"params": [offsets], "weight_decay": 0}], fused=True
    )
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, [3e-3, 2e-2], len(steps), pct_start=0.05, anneal_strategy="linear", cycle_momentum=False
    )
    running = 0.0
    for step, chosen in enumerate(steps, 1):
        batch, labels = data.batch(chosen)
        labels = torch.from_numpy(labels).float()
        sizes = data.sizes[chosen]
        with torch.autocast("cpu", torch.bfloat16):
            logits = head(as_tensors(batch, np.repeat(rng.random(len(chosen)) < 0.55, sizes)))
        own = torch.from_numpy(np.repeat(group[chosen], sizes))
        shift = functional.pad(offsets[own] * (own > 0)[:, None], (1, CLASSES - 1 - len(RATED)))
        wrong = (1 - labels[:, 0]).clamp(min=0)
        major = (labels[:, CLASSES] / (wrong + 1e-4)).clamp(max=1)
        loss = functional.cross_entropy(logits[:, :CLASSES] + shift, labels[:, :CLASSES])
        loss = loss + 0.5 * functional.binary_cross_entropy_with_logits(logits[:, CLASSES], major, wrong)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(head.parameters(), 1)
        optimiser.step()
        schedule.step()
        running += loss.item()
        if step % 500 == 0:
            print(f"step {step} of {len(steps)}: loss {running / 500:.4f}", flush=True)
            running = 0.0
    return head.eval()
