"""Records as JSON text, for the columns that no query looks into."""

import msgspec

_encoder = msgspec.json.Encoder()


def dump(value: object) -> str:
    return _encoder.encode(value).decode()
