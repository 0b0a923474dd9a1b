"""What every request passes first: the right Host and Origin, a sign-in, a bounded body. It adds the headers too."""

import re
from urllib.parse import urlencode

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mqmkit.core import limits
from mqmkit.services.access import identify
from mqmkit.services.campaigns.links import home_of
from mqmkit.web.responses import refusal

BODY_BYTES = 4_000_000
_UPLOAD = re.compile(r"/api/uploads/[^/]+/files/.+")
_LOOPBACK = re.compile(r"(?:127\.0\.0\.1|localhost|\[::1\])(?::(\d{1,5}))?")
_COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-opener-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
]


class Guard:
    """`tickets` are tokens that sign the local user in once: other users can read a browser's command line."""

    def __init__(self, app: ASGIApp, secret: str, tickets: set[str]) -> None:
        self._app, self._secret, self._tickets = app, secret, tickets

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        static = scope["path"].startswith("/static/")

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                caching = (b"cache-control", b"no-cache" if static else b"no-store")
                message["headers"] = [*message.get("headers", ()), *_HEADERS, caching]
            await send(message)

        request = Request(scope)
        limit = limits.FILE_BYTES if _UPLOAD.fullmatch(scope["path"]) else BODY_BYTES
        answer = self._answer(request, static, limit) or self._app
        await answer(scope, _bounded(receive, limit), send_with_headers)

    def _answer(self, request: Request, static: bool, limit: int) -> Response | None:
        """None lets the request through."""
        headers = request.headers
        host = headers.get("host", "").lower()
        if not (address := _LOOPBACK.fullmatch(host)):
            return refusal(request, 403, "this server answers only at 127.0.0.1 and localhost; use the printed link")
        # Another port of this machine is the same site, so SameSite alone would let its pages through.
        followed_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
        from_elsewhere = headers.get("sec-fetch-site") in ("same-site", "cross-site") and not followed_link
        if from_elsewhere or headers.get("origin", f"http://{host}") != f"http://{host}":
            return refusal(request, 403, "this request came from another site's page, and is refused")
        if static:
            return None
        cookie = f"mqmkit-{address[1] or 80}"  # browsers keep cookies by host alone
        if request.method == "GET" and (token := request.query_params.get("token")):
            return self._sign_in(request, token, cookie)
        scheme, _, bearer = headers.get("authorization", "").partition(" ")
        credential = bearer.strip() if scheme.lower() == "bearer" else request.cookies.get(cookie, "")
        if not (actor := identify(credential, self._secret, request.app.state.store)):
            return _not_signed_in(request)
        if actor.linked_to and request.scope["path"] == "/":
            return RedirectResponse(home_of(actor.linked_to), 303)
        request.state.actor = actor
        length = headers.get("content-length", "")
        return refusal(request, 413, _too_large(limit)) if length.isdecimal() and int(length) > limit else None

    def _sign_in(self, request: Request, token: str, cookie: str) -> Response:
        if token in self._tickets:
            self._tickets.remove(token)
            token = self._secret
        if not identify(token, self._secret, request.app.state.store):
            return _not_signed_in(request)
        rest = urlencode([pair for pair in request.query_params.multi_items() if pair[0] != "token"])
        response = RedirectResponse(request.url.replace(query=rest), 303)
        response.set_cookie(cookie, token, max_age=_COOKIE_SECONDS, httponly=True, samesite="lax")
        return response


def _not_signed_in(request: Request) -> Response:
    remedy = "open the link that `mqmkit serve` printed, or ask your campaign's manager for a new one"
    response = refusal(request, 401, f"you are not signed in; {remedy}")
    response.headers["www-authenticate"] = "Bearer"
    return response


def _too_large(limit: int) -> str:
    return f"this is over the limit of {limit // 10**6:,} MB; send it in parts"


def _bounded(receive: Receive, limit: int) -> Receive:
    """A body that is sent in chunks declares no length."""
    size = 0

    async def counted() -> Message:
        nonlocal size
        message = await receive()
        if (size := size + len(message.get("body", b""))) > limit:
            raise HTTPException(413, _too_large(limit))
        return message

    return counted
