"""Listening on a port, under the right names, until the server is stopped."""

import asyncio
import gc
import ipaddress
import logging
import re
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from tactrics._util import checks
from tactrics._util.extras import extra
from tactrics._util.text import explain
from tactrics.errors import ServerError, SettingError
from tactrics.explorer import Explorer
from tactrics.server import limits, store
from tactrics.server.hosted import HostedBots
from tactrics.server.limits import Limits
from tactrics.server.lobby import Lobby

with extra("serve"):
    import ifaddr
    import segno  # noqa: F401
    import uvicorn
    import websockets  # noqa: F401

    from tactrics.server.guard import Guard
    from tactrics.server.routes import application

_VIRTUAL = re.compile(r"docker|br-|veth|virbr|vmnet|vbox|tun|tap|utun|wg|tailscale|vEthernet")
"""The adapters of containers, virtual machines and tunnels, which a phone does not reach."""
_PAGE_LOADS = 1000
"""Connections for requests, besides the sockets."""


def _public(url: str) -> str:
    """The URL as a browser writes it in `Origin`."""
    with suppress(ValueError):
        parts = urlsplit(url.strip().lower())
        usual = {"http": 80, "https": 443}.get(parts.scheme)
        is_bare = not (parts.path.strip("/") or parts.query or parts.fragment or parts.username)
        if usual and parts.hostname and is_bare:
            host = parts.hostname.encode("idna").decode()
            return _url(parts.scheme, host, None if parts.port == usual else parts.port)
    raise SettingError(f"--url takes a site with no path, as https://example.org; not {url!r}")


def _url(scheme: str, host: str, port: int | None) -> str:
    return f"{scheme}://{f'[{host}]' if ':' in host else host}{f':{port}' if port else ''}/"


def _listener(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        both = family == socket.AF_INET6 and host == "::" and socket.has_dualstack_ipv6()
        listener = socket.create_server(address, family=family, backlog=2048, dualstack_ipv6=both)
    except (socket.gaierror, UnicodeError):
        raise SettingError(f"--host {host!r} is no address of this machine") from None
    except OSError as error:
        cause = explain(error).partition(" (while")[0]
        raise ServerError(f"cannot listen on {host}, port {port}: {cause}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _reachable(host: str, bound: str) -> list[str]:
    """For a server on every address, those that others can use. A home network's comes first."""
    if not ipaddress.ip_address(bound).is_unspecified:
        return [host]
    own = [
        (_VIRTUAL.match(adapter.nice_name) is not None, not ip.ip.startswith("192.168."), ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not ip.ip.startswith(("127.", "169.254."))
    ]
    return [address for *_, address in sorted(own)] or ["127.0.0.1"]


def _allow_files(count: int) -> None:
    """Each connection is an open file, and many systems start a process with room for 1,024."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            most = count if hard == resource.RLIM_INFINITY else min(count, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, most), hard))


def serve(
    host: str,
    port: int,
    data: Path,
    url: str | None,
    most: Limits,
    explorer: Explorer | None,
    bots: HostedBots,
    ready: Callable[[list[str]], object],
) -> None:
    """Runs until Ctrl-C. Once it listens, `ready` gets its URLs, the likeliest first."""
    url, port = None if url is None else _public(url), checks.whole(port, "--port", 0, 65535)
    _allow_files(most.connections + 2 * _PAGE_LOADS)
    logging.basicConfig(format="tactrics: %(message)s", level=logging.ERROR)
    with _listener(host, port) as listener, store.opened(data) as kept:
        bound, port = listener.getsockname()[:2]
        urls = [url] if url else [_url("http", own, port) for own in _reachable(host, bound)]
        url, machine = urls[0], socket.gethostname()
        names = ["localhost", host, urlsplit(url).hostname or host]
        if not ipaddress.ip_address(bound).is_loopback:
            names += [machine, f"{machine}.local"]
        ready(urls)
        gc.freeze()  # A collection that walks all that was imported holds every table up.
        asyncio.run(_run(listener, Lobby(kept, most, bots), explorer, url, names))


async def _run(
    listener: socket.socket, lobby: Lobby, explorer: Explorer | None, url: str, names: list[str]
) -> None:
    config = uvicorn.Config(
        Guard(application(lobby, url, explorer), url, names, lobby.limits),
        ws="websockets-sansio",
        ws_max_size=limits.MESSAGE_BYTES,
        ws_per_message_deflate=False,
        limit_concurrency=lobby.limits.connections + _PAGE_LOADS,
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=2,
    )
    lobby.open()
    await _Server(config, lobby).serve([listener])


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, lobby: Lobby) -> None:
        super().__init__(config)
        self._lobby = lobby

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await self._lobby.stop_clocks()
        await super().shutdown(sockets)
        await self._lobby.close()
