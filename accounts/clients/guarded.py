"""Requests to an address that someone has typed in, which must not lead into our own network.

The name is resolved once, and the connection is made to an address that was checked. httpcore
follows no redirect, takes no proxy from the environment, and decompresses nothing.
"""

import socket
import threading
import time
from contextlib import suppress
from functools import cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from ssl import SSLContext
from typing import Any, NamedTuple

import httpcore
import httpx
from django.conf import settings

from accounts.clients import outside
from accounts.clients.outside import Misconfigured, Unreachable

SECONDS_FOR_ONE_OF_MANY_ADDRESSES = 3

_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Some releases of Python take these for public. The last is Azure's address for its own hosts.
_NOT_PUBLIC = [
    ip_network(network)
    for network in ("2002::/16", "3fff::/20", "192.0.0.0/24", "192.88.99.0/24", "168.63.129.16")
]
_FAULTS = (httpcore.NetworkError, httpcore.ProtocolError, OSError, UnicodeError)
_loading_trust = threading.Lock()


class Answer(NamedTuple):
    status: int
    body: bytes


def check_url(text: str) -> httpx.URL:
    """Refuses what can be seen to be barred without asking a resolver."""
    try:
        url = httpx.URL(text)
        has_host = url.host and "%" not in url.host  # httpx escapes what no name may hold.
        has_port = url.port is None or 0 < url.port < 2**16
        is_whole = url.scheme in ("http", "https") and has_host and has_port
    except (httpx.InvalidURL, UnicodeError):
        is_whole = False
    if not is_whole or url.userinfo or any(map(str.isspace, text)):
        raise Misconfigured("Give a URL such as https://example.com/path, with no password in it.")
    host, is_plain = url.raw_host.decode(), url.scheme == "http"
    if is_plain and not settings.WEBHOOK_NETWORKS:
        raise _barred(host, is_plain)
    with suppress(socket.gaierror, UnicodeError):  # It is a name.
        is_local = host.removesuffix(".").rpartition(".")[2] == "localhost"
        known = ["127.0.0.1", "::1"] if is_local else _resolve(host, socket.AI_NUMERICHOST)
        _allowed(host, known, is_plain)
    return url


class Client(httpcore.SyncBackend):
    """For one thread. It keeps its connection until it is closed."""

    def __init__(self, *, seconds: float, most_bytes: int) -> None:
        self._seconds, self._most_bytes = seconds, most_bytes
        with _loading_trust:  # Or the first threads would each read every certificate.
            self._pool = httpcore.ConnectionPool(ssl_context=_trust(), network_backend=self)

    def close(self) -> None:
        self._pool.close()

    def request(
        self, method: str, url: httpx.URL, headers: dict[str, str], body: bytes | None = None
    ) -> Answer:
        """The answer's body is as much as came in time, up to the cap."""
        self._deadline, self._is_plain = time.monotonic() + self._seconds, url.scheme == "http"
        target = httpcore.URL(
            scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path
        )
        sent = {"Host": url.netloc.decode(), "User-Agent": "Meldhouse", **headers}
        try:
            with self._pool.stream(method, target, headers=[*sent.items()], content=body) as answer:
                return Answer(answer.status, self._body_of(answer))
        except httpcore.TimeoutException:
            raise Unreachable(f"{url.host} gave no answer in {self._seconds} seconds.") from None
        except _FAULTS as fault:
            raise Unreachable(f"The connection to {url.host} failed: {fault}") from None

    def seconds_left(self) -> float:
        if (left := self._deadline - time.monotonic()) <= 0:
            raise httpcore.TimeoutException
        return left

    def connect_tcp(self, host: str, port: int, *_: Any, **__: Any) -> httpcore.NetworkStream:
        found = outside.call(f"The name server of {host}", lambda: _resolve(host))
        *others, last = _allowed(host, found, self._is_plain)
        for address in others:
            with suppress(httpcore.ConnectError, httpcore.ConnectTimeout):
                seconds = min(self.seconds_left(), SECONDS_FOR_ONE_OF_MANY_ADDRESSES)
                return _TimedStream(super().connect_tcp(address, port, seconds), self)
        return _TimedStream(super().connect_tcp(last, port, self.seconds_left()), self)

    def _body_of(self, answer: httpcore.Response) -> bytes:
        body = bytearray()
        with suppress(httpcore.TimeoutException, *_FAULTS):
            for chunk in answer.iter_stream():
                body += chunk
                if len(body) > self._most_bytes:
                    break
        return bytes(body[: self._most_bytes])


class _TimedStream(httpcore.NetworkStream):
    """httpcore times each read, so a server that drips bytes could hold it for ever."""

    def __init__(self, stream: httpcore.NetworkStream, client: Client) -> None:
        self._stream, self._client = stream, client

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        return self._stream.read(max_bytes, self._client.seconds_left())

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._stream.write(buffer, self._client.seconds_left())

    def close(self) -> None:
        self._stream.close()

    def start_tls(
        self, ssl_context: SSLContext, server_hostname: str | None = None, timeout: Any = None
    ) -> httpcore.NetworkStream:
        seconds = self._client.seconds_left()
        self._stream = self._stream.start_tls(ssl_context, server_hostname, seconds)
        return self

    def get_extra_info(self, info: str) -> Any:
        return self._stream.get_extra_info(info)


@cache
def _trust() -> SSLContext:
    return httpx.create_ssl_context()


def _resolve(host: str, flags: int = 0) -> list[str]:
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM, flags=flags)
    return [str(address[0]) for *_, address in found]


def _allowed(host: str, addresses: list[str], is_plain: bool) -> list[str]:
    allowed = []
    for address in map(ip_address, addresses):
        address = getattr(address, "ipv4_mapped", None) or address
        is_listed = any(address in network for network in settings.WEBHOOK_NETWORKS)
        if is_listed or (not is_plain and _is_public(address)):
            allowed.append(str(address))
    if not allowed:
        raise _barred(host, is_plain)
    return allowed


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    if address in _NAT64:
        address = IPv4Address(address.packed[-4:])
    is_unicast = address in _GLOBAL_UNICAST if address.version == 6 else not address.is_multicast
    return is_unicast and address.is_global and not any(address in each for each in _NOT_PUBLIC)


def _barred(host: str, is_plain: bool) -> Misconfigured:
    fault = "needs HTTPS, since" if is_plain else "is not a public address, and"
    return Misconfigured(f"{host} {fault} MELDHOUSE_WEBHOOK_NETWORKS does not list it.")
