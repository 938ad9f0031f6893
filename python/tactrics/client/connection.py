"""A connection to a table that outlives its socket, and sends each command until it is answered."""

import asyncio
import ipaddress
import re
import secrets
import urllib.error
import urllib.request
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPException
from typing import NamedTuple
from urllib.parse import urlsplit

from tactrics._util.extras import extra
from tactrics._util.language import spoken
from tactrics._util.text import explain
from tactrics.errors import MissingExtraError, NotationError, ServerError, SettingError
from tactrics.play.protocol import (
    API,
    VERSION,
    Closing,
    Done,
    Envelope,
    Refused,
    ServerMessage,
    State,
    TableCommand,
    Welcome,
    decoded,
    encoded,
    message_of,
)

with extra("serve"):
    from websockets.asyncio.client import ClientConnection, connect
    from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

_LINK = re.compile(r"(?:(?i:(https?))://)?([^/\s#?@]+)/t/([\w-]+)/?(?:\?[^#]*)?(?:#([\w-]*))?")
_INVITATION = "join-"
_LONGEST_WAIT = 1.0
_LARGEST_MESSAGE = 1 << 23


class Link(NamedTuple):
    server: str
    table: str
    token: str | None
    """The seat's. A link to watch has none."""

    @staticmethod
    def parse(text: str) -> "Link":
        """It may come with the brackets or the full stop that a chat has put round it."""
        if not (found := _LINK.fullmatch(text.strip().strip("<>()\"'.,"))):
            raise SettingError("give a table's link, such as http://host:8540/t/TABLE#SEAT")
        return Link(f"{(found[1] or 'http').lower()}://{found[2]}", found[3], found[4] or None)

    def __str__(self) -> str:
        return f"{self.server}/t/{self.table}{f'#{self.token}' if self.token else ''}"

    @property
    def invitation(self) -> str | None:
        """The secret, if this link is one that gives any open seat."""
        secret = (self.token or "").removeprefix(_INVITATION)
        return secret if secret != (self.token or "") else None

    def joined(self, name: str) -> "Link":
        """Takes an open seat, and gives its own link."""
        guest = {
            "invitation": self.invitation,
            "token": (token := secrets.token_hex(16)),
            "name": name,
        }
        proxies: dict[str, str] | None = {} if self.is_local else None  # None: the system's.
        opener = urllib.request.build_opener(urllib.request.ProxyHandler(proxies))
        try:
            opener.open(
                f"{self.server}{API}/tables/{self.table}/join", encoded(guest).encode(), 10
            ).close()
        except urllib.error.HTTPError as refusal:
            with refusal, suppress(NotationError, KeyError):
                raise ServerError(decoded(refusal.read(2000), dict[str, str])["error"]) from None
            raise ServerError(f"{self.server} refuses the invitation ({refusal.code})") from None
        except (OSError, ValueError, HTTPException) as error:
            raise ServerError(f"cannot reach {self.server}: {explain(error)}") from None
        return self._replace(token=token)

    @property
    def is_local(self) -> bool:
        """Whether the server is on this machine, where no proxy can reach it."""
        with suppress(ValueError):
            host = (urlsplit(self.server).hostname or "").rstrip(".")
            if host.rpartition(".")[2] == "localhost":
                return True
            address = ipaddress.ip_address(host)
            address = getattr(address, "ipv4_mapped", None) or address
            return address.is_loopback or address.is_unspecified
        return False

    @property
    def socket(self) -> str:
        return f"ws{self.server.removeprefix('http')}{API}/tables/{self.table}/socket"


class _Dropped(ServerError):
    """It is worth another try."""


_HEARD: dict[str, type[ServerMessage]] = {
    "welcome": Welcome,
    "state": State,
    "done": Done,
    "refused": Refused,
}


class Connection:
    """`listen` gets the server's messages, and None when the socket is lost."""

    def __init__(self, link: Link, listen: Callable[[ServerMessage | None], object]) -> None:
        self.link, self._listen = link, listen
        self.waiting: deque[TableCommand] = deque()
        """Commands that have no answer yet. Only the first is on its way, with `_number`."""
        self._number: int | None = None
        self._to_send = asyncio.Event()
        self._seat: int | None = None
        self._commands = 0
        self._wait = 0.1

    def send(self, command: TableCommand) -> None:
        self.waiting.append(command)
        if len(self.waiting) == 1:
            self._to_send.set()

    async def keep_up(self) -> None:
        """Connects again and again, until the server refuses for good with a `ServerError`."""
        while True:
            try:
                await self.converse()
            except _Dropped:
                self._listen(None)
            await asyncio.sleep(self._wait)
            self._wait = min(2 * self._wait, _LONGEST_WAIT)

    async def converse(self, *, once: bool = False) -> None:
        """Uses one socket until it fails, or with `once` until the table's state has come."""
        try:
            async with connect(
                self.link.socket,
                proxy=None if self.link.is_local else True,
                max_size=_LARGEST_MESSAGE,
                ping_interval=10,
                ping_timeout=10,
            ) as socket:
                await socket.send(
                    encoded(Envelope("hello", token=self.link.token, language=spoken()))
                )
                for _ in ("welcome", "state"):
                    self._receive(await asyncio.wait_for(socket.recv(), 10))
                if not once:
                    await self._relay(socket)
        except ConnectionClosed as closed:
            code, why = (closed.rcvd.code, closed.rcvd.reason) if closed.rcvd else (0, "")
            is_final = Closing.NOT_UNDERSTOOD <= code < Closing.TOO_FAST
            raise (ServerError if is_final else _Dropped)(why or "the server hung up") from None
        except InvalidStatus as error:
            status = error.response.status_code
            said = f"refuses the connection ({status}), or does not speak protocol {VERSION}"
            raise _Dropped(f"{self.link.server} {said}") from None
        except ImportError:
            raise MissingExtraError(
                'a SOCKS proxy needs a library: pip install "python-socks[asyncio]", '
                "or name this server in no_proxy"
            ) from None
        except (NotationError, LookupError):
            raise ServerError(f"{self.link.server} does not speak protocol {VERSION}") from None
        except (OSError, ValueError, WebSocketException, asyncio.TimeoutError) as error:
            cause = explain(error) or "it does not answer"
            raise _Dropped(f"cannot reach {self.link.server}: {cause}") from None

    async def _relay(self, socket: ClientConnection) -> None:
        self._wait, sender = 0.1, asyncio.create_task(self._send_in_turn(socket))
        try:
            while True:
                self._receive(await socket.recv())
        finally:
            sender.cancel()

    async def _send_in_turn(self, socket: ClientConnection) -> None:
        with suppress(ConnectionClosed):
            while True:
                self._to_send.clear()
                if self.waiting:
                    self._number = self._number or self._commands + 1
                    await socket.send(message_of(self.waiting[0], self._number))
                await self._to_send.wait()

    def _receive(self, text: str | bytes) -> None:
        if (kind := _HEARD.get(decoded(text, Envelope).type)) is None:
            return
        if isinstance(message := decoded(text, kind), Welcome):
            self._seat = message.seat
        elif isinstance(message, State) and self._seat is not None:
            self._commands = message.seats[self._seat].commands
        elif isinstance(message, Done | Refused) and self.waiting:
            if message.n != self._number:
                return
            self.waiting.popleft()
            self._number = None
            if isinstance(message, Refused):  # The later ones counted on it.
                self.waiting.clear()
            self._to_send.set()
        self._listen(message)
