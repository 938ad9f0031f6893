"""The door: which requests come in at all, and the headers with which every answer goes out."""

import ipaddress
import re
from collections import OrderedDict
from collections.abc import Iterable

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from werkzeug.datastructures import LanguageAccept
from werkzeug.http import parse_accept_header

from tactrics._util.language import ENGLISH, languages, speaking
from tactrics.server.limits import Limits, Refusal, TokenBucket

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-opener-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"cache-control", b"no-cache"),
]
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+?)\.?)(?::\d{1,5})?", re.ASCII)
_SAVED_SECONDS = 20
_MOST_ADDRESSES = 10_000


def is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


def language_of(accept_language: str) -> str:
    """Of our languages, the one that an `Accept-Language` header likes best."""
    wishes = parse_accept_header(accept_language[:200], LanguageAccept)
    # A wish for de-AT is one for German, unless the header names de too.
    general = [(tag.partition("-")[0], quality) for tag, quality in wishes if quality]
    named = {tag.lower() for tag in wishes.values()}
    wishes = LanguageAccept([*wishes, *(w for w in general if w[0].lower() not in named)])
    return wishes.best_match(list(filter(wishes.quality, languages())), ENGLISH)


class Guard:
    """Another site's page gives itself away: by its `Origin`, or, if it has pointed its own name at
    this server, by that name in `Host`. An IP address cannot be pointed elsewhere, so it passes."""

    def __init__(self, app: ASGIApp, url: str, names: Iterable[str], limits: Limits) -> None:
        self._app, self._origin, self._limits = app, url.rstrip("/"), limits
        self._names = {name.lower() for name in names}
        self._allowances = OrderedDict[str, TokenBucket]()
        self._sockets = 0

    def _check(self, scope: Scope) -> None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        name = (found[1] or found[2]) if (found := _HOST.fullmatch(host)) else ""
        if name not in self._names and not is_address(name):
            raise Refusal(403, "the server does not go by this name: start it with --url")
        if origin not in (None, self._origin, f"http://{host}", f"https://{host}"):
            raise Refusal(403, "the request comes from another site")
        address = scope["client"][0] if scope.get("client") else ""
        usual = TokenBucket(self._limits.requests, _SAVED_SECONDS)
        self._allowances[address] = allowance = self._allowances.pop(address, usual)
        if len(self._allowances) > _MOST_ADDRESSES:
            self._allowances.popitem(last=False)
        if not allowance.take():
            raise Refusal(429, f"an address may make {self._limits.requests} requests a second")
        if scope["type"] == "websocket" and self._sockets >= self._limits.connections:
            raise Refusal(503, f"the server has room for {self._limits.connections:,} connections")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_HEADERS]
            await send(message)

        is_socket = scope["type"] == "websocket"
        try:
            self._check(scope)
        except Refusal as refusal:
            if not is_socket:
                answer = JSONResponse({"error": str(refusal)}, refusal.status)
                return await answer(scope, receive, send_guarded)
            # A browser shows a page why a socket closed, but not why it did not open.
            if refusal.status != 403:
                await send({"type": "websocket.accept"})
            code = 4000 + refusal.status
            return await send({"type": "websocket.close", "code": code, "reason": str(refusal)})
        self._sockets += is_socket
        try:
            if is_socket:
                return await self._app(scope, receive, send)
            with speaking(language_of(Headers(scope=scope).get("accept-language", ""))):
                return await self._app(scope, receive, send_guarded)
        finally:
            self._sockets -= is_socket
