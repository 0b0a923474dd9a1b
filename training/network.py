"""The head in PyTorch, for training. `mqmkit.markers.offline.head.forward` runs the same weights in NumPy."""

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from mqmkit.markers.offline.features import SHARED
from mqmkit.markers.offline.head import CLASSES, DILATIONS, Batch, neighbours


class Head(nn.Module):
    def __init__(self, features: int, projected: int, dropout: float, width: int = 80) -> None:
        super().__init__()
        self.dropout = dropout
        self.meaning = nn.Linear(SHARED, 48)
        self.form = nn.Linear(projected, 40)
        self.enter = nn.Linear(features + 40 + 48, width)
        self.summary = nn.ModuleList(nn.Linear(width, 16) for _ in DILATIONS[1:])
        self.context = nn.ModuleList(nn.Linear(32, width) for _ in DILATIONS[1:])
        self.partner = nn.ModuleList(nn.Linear(width, width) for _ in DILATIONS[1:])
        self.convolution = nn.ModuleList(nn.Linear(3 * width, width) for _ in DILATIONS)
        self.mix = nn.ModuleList(nn.Linear(width, width) for _ in DILATIONS)
        self.leave = nn.Linear(width, CLASSES + 1)
        nn.init.constant_(self.leave.bias[1:-1], -4.5)

    def forward(self, batch: Batch) -> torch.Tensor:
        features, projected, partner, lengths = map(torch.as_tensor, batch)
        text = torch.repeat_interleave(lengths)
        meaning, form = self.meaning(projected[:, :SHARED]), self.form(projected)
        difference = (meaning - meaning.index_select(0, partner)).abs()
        if self.training:
            # The data has few distinct sources, and their words would be learnt by heart. Hiding a whole pair's
            # vectors makes the network rely on alignment, which carries over to other languages and subjects.
            form = (form + torch.randn_like(form) * 0.3) * self._kept(len(lengths))[text // 2]
            difference = difference * self._kept(len(lengths))[text // 2]
        state = self.enter(torch.cat([features.to(form.dtype), form, difference], 1)).relu()
        for layer, step in enumerate(DILATIONS):
            seen = _normalised(state)
            padded = functional.pad(seen, (0, 0, 0, 1))
            around = [padded.index_select(0, torch.from_numpy(neighbours(batch.lengths, s))) for s in (-step, step)]
            heard = self.convolution[layer](torch.cat([seen, *around], 1))
            if layer:
                strongest = torch.segment_reduce(self.summary[layer - 1](seen).float(), "max", lengths=lengths)
                both = self.context[layer - 1](torch.cat([strongest, strongest[np.arange(len(lengths)) ^ 1]], 1))
                heard = heard + self.partner[layer - 1](seen.index_select(0, partner)) + both.index_select(0, text)
            state = state + self.mix[layer](heard.relu())
        return self.leave(_normalised(state)).float()

    def _kept(self, count: int) -> torch.Tensor:
        return torch.rand(count, 1) > self.dropout


def _normalised(state: torch.Tensor) -> torch.Tensor:
    return state * torch.rsqrt(state.square().mean(1, keepdim=True) + 1e-5)
