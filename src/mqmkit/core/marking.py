"""How a project is marked, and what that costs."""

from msgspec.structs import astuple

from mqmkit.core.model import Record


class MarkOptions(Record, frozen=True):
    """Stored with a project and with each run, so it never holds a key."""

    markers: tuple[str, ...] = ("auto",)
    threshold: float | None = None  # percent; replaces every type's
    # rules
    disabled_rules: tuple[str, ...] = ()
    do_not_translate: tuple[str, ...] = ()
    # offline
    encoder: str | None = None  # a folder that holds the encoder, in place of the download
    # llm
    model: str | None = None
    provider: str | None = None  # None: told from the URL, else from the model's name
    base_url: str | None = None
    api_key_env: str | None = None
    style_notes: str = ""
    batch_size: int = 1
    concurrency: int | None = None  # None: the provider's default
    samples: int = 1
    token_budget: int | None = None
    timeout: float = 120  # seconds for one reply
    cache: bool = True


class Usage(Record, frozen=True):
    requests: int = 0
    input_tokens: int = 0
    cached_input_tokens: int = 0  # the part of `input_tokens` that the provider bills as a known prefix
    output_tokens: int = 0
    cache_hits: int = 0  # replies that were not asked for again

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))
