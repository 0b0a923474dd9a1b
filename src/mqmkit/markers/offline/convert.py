"""Get the encoder, and convert it once for CTranslate2, without PyTorch."""

import secrets
import shutil
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from mqmkit.core.folders import model_folder
from mqmkit.core.model import Notify
from mqmkit.markers.base import RunIncomplete

NAME = "sentence-transformers/LaBSE"
REVISION = "836121a0533e5664b21c7aacc5d22951f2b8b25b"
LAYERS = 8  # of 12: the later ones serve the sentence's vector and tell less about single words
WEIGHTS, VOCABULARY = "model.safetensors", "vocab.txt"

# Our weights fit one encoder only. With another of the same shape they would give confident nonsense.
_FINGERPRINT = ("encoder.layer.7.output.dense.bias", 272476812)
_TOKENS = 501153
_WAY_OUT = "or mark without it: --marker rules, or --marker llm"


def converted(folder: str | None, notify: Notify) -> Path:
    """The folder of the converted encoder, made on first use from the user's `folder`, else from Hugging Face."""
    ready = model_folder() / f"labse-{REVISION[:8]}-{LAYERS}-int8"
    if folder:
        _check(Path(folder))
    if not ready.is_dir():
        source = Path(folder) if folder else _download(notify)
        notify("Preparing the offline marker's encoder. This happens once.")
        try:
            _publish(source, ready)
        except OSError as error:
            raise RunIncomplete(f"cannot write the encoder to {ready}: {error}. Make room, {_WAY_OUT}") from error
    for draft in ready.parent.glob(f".{ready.name}-*"):  # of a conversion that was killed, or is now needless
        shutil.rmtree(draft, ignore_errors=True)
    return ready


def _check(folder: Path) -> None:
    name, expected = _FINGERPRINT
    try:
        fits = zlib.crc32(_tensor(folder, name).tobytes()) == expected
        fits &= (folder / VOCABULARY).read_bytes().count(b"\n") == _TOKENS
        cause = "" if fits else "it is another model"
    except (OSError, SafetensorError) as error:
        cause = str(error)
    if cause:
        raise RunIncomplete(
            f"{folder} does not hold the offline marker's encoder ({cause}). "
            f"Put {WEIGHTS} and {VOCABULARY} of {NAME} there, {_WAY_OUT}"
        )


def _download(notify: Notify) -> Path:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import LocalEntryNotFoundError

    notify(
        f"Fetching the offline marker's encoder, {NAME} (1.9 GB), from Hugging Face. "
        "This happens once, and no text of yours is sent; --marker rules needs no model."
    )
    try:
        paths = [hf_hub_download(NAME, file, revision=REVISION) for file in (VOCABULARY, WEIGHTS)]
    except Exception as error:  # the hub's client lets its HTTP library's errors through, and they share no base
        cause = str(error).partition("\n")[0].partition(". ")[0] or type(error).__name__
        if isinstance(error, LocalEntryNotFoundError):
            cause = "huggingface.co cannot be reached"
        raise RunIncomplete(
            f"the offline marker's encoder, {NAME}, could not be downloaded ({cause}). "
            f"Try again with a connection, name a folder that holds it with --encoder, {_WAY_OUT}"
        ) from error
    return Path(paths[0]).parent


def _publish(source: Path, ready: Path) -> None:
    ready.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    (draft := ready.with_name(f".{ready.name}-{secrets.token_hex(8)}")).mkdir(mode=0o700)
    try:
        _write(source, draft)
        draft.rename(ready)
    except OSError:
        if not ready.is_dir():  # else another process was faster
            raise
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _tensor(folder: Path, name: str, rows: slice = slice(None)) -> NDArray[np.float32]:
    # Opened anew each time: the pages that were read count as this process's memory while the file is mapped.
    with safe_open(folder / WEIGHTS, "np") as file:
        return np.asarray(file.get_slice(name)[rows], np.float32)


def _quantise(weight: NDArray[np.float32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scale = (127 / np.maximum(np.abs(weight).max(axis=1), 1e-9)).astype(np.float32)
    return np.rint(weight * scale[:, None]).astype(np.int8), scale


def _write(source: Path, draft: Path) -> None:
    from ctranslate2 import specs

    def linear(spec: Any, *names: str) -> None:
        spec.weight, spec.weight_scale = _quantise(np.concatenate([_tensor(source, f"{n}.weight") for n in names]))
        spec.bias = np.concatenate([_tensor(source, f"{name}.bias") for name in names])

    def norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = (_tensor(source, f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))

    encoder = specs.TransformerEncoderSpec(
        LAYERS, 12, pre_norm=False, activation=specs.Activation.GELU, layernorm_embedding=True
    )
    encoder.scale_embeddings = False
    # In blocks, since this one table is 1.5 GB as floats.
    table, scales = np.empty((_TOKENS, 768), np.int8), np.empty(_TOKENS, np.float32)
    for start in range(0, _TOKENS, 4096):
        rows = slice(start, min(start + 4096, _TOKENS))
        table[rows], scales[rows] = _quantise(_tensor(source, "embeddings.word_embeddings.weight", rows))
    encoder.embeddings[0].weight, encoder.embeddings[0].weight_scale = table, scales
    first_type = _tensor(source, "embeddings.token_type_embeddings.weight")[0]
    encoder.position_encodings.encodings = _tensor(source, "embeddings.position_embeddings.weight") + first_type
    norm(encoder.layernorm_embedding, "embeddings")
    for number, layer in enumerate(encoder.layer):
        at = f"encoder.layer.{number}"
        linear(layer.self_attention.linear[0], *(f"{at}.attention.self.{part}" for part in ("query", "key", "value")))
        linear(layer.self_attention.linear[1], f"{at}.attention.output.dense")
        norm(layer.self_attention.layer_norm, f"{at}.attention.output")
        linear(layer.ffn.linear_0, f"{at}.intermediate.dense")
        linear(layer.ffn.linear_1, f"{at}.output.dense")
        norm(layer.ffn.layer_norm, f"{at}.output")
    model = specs.TransformerEncoderModelSpec(encoder)
    model.config.layer_norm_epsilon = 1e-12
    model.config.unk_token = "[UNK]"
    # The model is given ids, so it needs no vocabulary, and loading half a million tokens would slow each start.
    model.register_vocabulary(["[UNK]"])
    specs.LayerSpec.validate(model)
    model.save(str(draft))
    (draft / VOCABULARY).write_bytes((source / VOCABULARY).read_bytes())
