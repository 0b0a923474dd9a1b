"""Train the head."""

from collections.abc import Iterator

import numpy as np
import torch
from torch.nn import functional

from mqmkit.markers.offline.features import RIVAL_FEATURES
from mqmkit.markers.offline.head import CLASSES, PLANTED, RATED, Batch
from training.dataset import Dataset
from training.network import Head

# How often an example is drawn in an epoch.
DRAWS = {"ted": 1.2, "wmt23-ende": 1.2, "wmt23-zhen": 1.2, "bio": 0.7, "interface": 0.6, "everyday": 4, "planted": 0.6}
_WORDS_A_STEP = 2500
_USUAL_ODDS = 0.04  # of a word, of the source or the target, being marked
_UNRATED = -2.5  # the strictness that unrated text is taken to have had
_ACCEPTED = torch.eye(CLASSES)
_ACCEPTED[range(1 + len(RATED), CLASSES), [1 + RATED.index(kind) for kind in PLANTED]] = 1


def _draws(origin: str) -> float:
    return 1.5 if origin.endswith(" in everyday") else DRAWS[origin.split()[0]]


def strictness(data: Dataset) -> dict[str, float]:
    """For each team of raters, how much likelier it was than a usual one to mark a word, as log odds.

    Teams differ tenfold. Without this the network would learn which languages had strict raters, and that languages
    which occur only in the unrated data never have errors.
    """
    teams = np.array([example.raters for example in data.examples])
    offsets = {"": _UNRATED}
    for team in set(teams.tolist()) - {""}:
        members = np.flatnonzero(teams == team)
        share = 1 - data.batch(members[:: 1 + len(members) // 1000])[1][:, 0].mean(dtype=np.float64)
        offsets[team] = float(np.log(share / (1 - share) / _USUAL_ODDS))
    return offsets


def _loss(logits: torch.Tensor, labels: torch.Tensor, offsets: torch.Tensor) -> torch.Tensor:
    rated = slice(1, 1 + len(RATED))
    shifted = logits[:, :CLASSES] + functional.pad(offsets[:, None].expand(-1, len(RATED)), (1, len(PLANTED)))
    # An error that a person marked may be taken for a planted one of its kind, but not the other way round.
    chances = shifted.softmax(1) @ _ACCEPTED
    wrong = (1 - labels[:, 0]).clamp(min=0)
    major = (labels[:, CLASSES] / (wrong + 1e-4)).clamp(max=1)
    severity = functional.binary_cross_entropy_with_logits(logits[:, CLASSES], major, labels[:, rated].sum(1))
    return -(labels[:, :CLASSES] * (chances + 1e-9).log()).sum(1).mean() + 0.5 * severity


def batches(data: Dataset, order: np.ndarray, words: int) -> Iterator[np.ndarray]:
    yield from np.split(order, np.flatnonzero(np.diff(np.cumsum(data.sizes[order]) // words)) + 1)


def as_tensors(batch: Batch, with_peers: np.ndarray) -> Batch:
    features = torch.from_numpy(batch.features).float()
    features[:, -RIVAL_FEATURES:] *= torch.from_numpy(with_peers)[:, None]
    return batch._replace(features=features, projected=torch.from_numpy(batch.projected).float())


def fit(data: Dataset, seed: int, epochs: int, dropout: float) -> Head:
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    by_team = strictness(data)
    offsets = np.array([by_team[example.raters] for example in data.examples], np.float32)
    draws = np.array([0 if e.held_out else _draws(e.origin) for e in data.examples])
    steps = []
    for _ in range(epochs):
        order = np.repeat(np.arange(len(draws)), (draws + rng.random(len(draws))).astype(int))
        steps += batches(data, rng.permutation(order), _WORDS_A_STEP)
    sample, _ = data.batch(steps[0])
    head = Head(sample.features.shape[1], sample.projected.shape[1], dropout)
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 3e-3, len(steps), pct_start=0.05, anneal_strategy="linear", cycle_momentum=False
    )
    running = 0.0
    for step, chosen in enumerate(steps, 1):
        batch, labels = data.batch(chosen)
        labels = torch.from_numpy(labels).float()
        sizes = data.sizes[chosen]
        with torch.autocast("cpu", torch.bfloat16):
            logits = head(as_tensors(batch, np.repeat(rng.random(len(chosen)) < 0.6, sizes)))
        loss = _loss(logits, labels, torch.from_numpy(np.repeat(offsets[chosen], sizes)))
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
