"""Tell what an HTTP error means for a run: try again, fail this rating, or stop."""

import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Any

import msgspec

from mqmkit.core.phrases import clipped
from mqmkit.markers.base import RunIncomplete, RunStopped
from mqmkit.markers.llm.endpoint import Endpoint

LONGEST_WAIT = 300  # seconds; a server that asks for more ends the run

# Providers give these under several statuses: Gemini's bad key and Anthropic's empty account are a 400.
_SPENT = re.compile(r"insufficient_quota|spend_limit|billing_(hard_limit|not_active)|credit balance|usage limits", re.I)
_BAD_KEY = re.compile(r"api[ _]key[ _](not valid|invalid|expired)|(invalid|incorrect|a valid)[ _]api[ _]key", re.I)
_NO_MODEL = re.compile(
    r"model_not_found|(invalid|unknown)[ _]model|not a valid model|model \S+ (is |was )?(not found|does not exist)",
    re.I,
)
_ABOUT_THE_TEXT = re.compile(r"content.(filter|policy)|invalid_prompt|flagged|context|too (long|large)", re.I)


class RequestError(Exception):
    """One request went wrong. Once its attempts are used up, its ratings are `failed`."""

    def __init__(self, cause: str, *, attempts: int = 1, wait: float | None = None, general: bool = True) -> None:
        super().__init__(cause)
        self.attempts = attempts  # worth making, in all
        self.wait = wait  # seconds, as the server asked
        self.general = general  # not the fault of this text: others are likely to meet it too


def fault(endpoint: Endpoint, status: int, headers: Mapping[str, str], body: str, key: str | None) -> Exception:
    host, said = endpoint.host, _said(body, key)
    detail = f"HTTP {status}: {said}" if said else f"HTTP {status}"
    refused = 400 <= status < 500
    if 300 <= status < 400:
        return RunStopped(f"{host} redirects elsewhere (HTTP {status}), and is not followed; correct --base-url")
    if status == 402 or (refused and _SPENT.search(body)):
        return RunStopped(f"the quota or credit at {host} is spent ({detail}); add to it and run again")
    if status == 401 or (refused and _BAD_KEY.search(body)) or (status == 403 and not _ABOUT_THE_TEXT.search(body)):
        if key:
            return RunStopped(f"{host} refused the key ({detail}); check {' or '.join(endpoint.key_variables)}")
        return RunStopped(f"{host} wants a key ({detail}); name the variable that holds it with --api-key-env")
    if status in (404, 405) or (refused and _NO_MODEL.search(body)):
        return RunStopped(
            f"there is no model {endpoint.model!r} at {endpoint.url} ({detail}); check --model and --base-url"
        )
    if status == 429 and re.search(r"PerDay|limit: 0\b", body):  # Gemini words these just like its limit per minute
        return RunStopped(f"today's quota at {host} is spent ({detail}); raise it, or run again tomorrow")
    if status in (408, 409, 429) or status >= 500:
        wait = _asked_wait(headers, body)
        if wait and wait > LONGEST_WAIT:
            return RunIncomplete(f"{host} asks for a pause of {wait / 60:.0f} minutes ({detail}); run again after it")
        return RequestError(f"{host} answered {detail}", attempts=9 if status == 429 else 5, wait=wait)
    return RequestError(f"{host} answered {detail}", general=not _ABOUT_THE_TEXT.search(body))


def one_line(text: str, key: str | None = None) -> str:
    """A server's words, fit for a log: short, printable, and without the key, whole or partly starred out."""
    text = re.sub(r"(?<!\S)\S*\*{4}\S*", "[key]", (text.replace(key, "[key]") if key else text)[:2000])
    text = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    return clipped(text, 240)


def _said(body: str, key: str | None) -> str:
    try:
        found: Any = msgspec.json.decode(body)
    except msgspec.DecodeError:
        return one_line(re.sub(r"<[^<>]*>", " ", body), key)
    while found and not isinstance(found, str | int | float):  # Gemini wraps its error in a list
        found = (
            found[0] if isinstance(found, list) else found.get("error") or found.get("message") or found.get("detail")
        )
    return one_line(str(found or body), key).rstrip(".")


def _asked_wait(headers: Mapping[str, str], body: str) -> float | None:
    number = r"\d+(?:\.\d+)?"
    if re.fullmatch(number, milliseconds := headers.get("retry-after-ms", "")):
        return float(milliseconds) / 1000
    if re.fullmatch(number, after := headers.get("retry-after", "")):
        return float(after)
    if delay := re.search(rf'"retryDelay":\s*"({number})s"', body):
        return float(delay[1])
    try:
        return max(0.0, parsedate_to_datetime(after).timestamp() - time.time())
    except ValueError:
        return None
