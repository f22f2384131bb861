"""The `network` fixture resolves every name, and stops any connection but one to 127.0.0.1."""

import socket
import ssl
import threading
from contextlib import ExitStack, closing, suppress

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from accounts.clients import guarded, outside
from accounts.clients.outside import Misconfigured, Unreachable
from harness.processes import HOST
from tests.accounts.certificates import Certified

OK = b"HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nok"
PUBLIC = "93.184.216.34"
NOT_PUBLIC = """
    127.0.0.2 10.0.0.1 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 198.18.0.1
    192.0.0.8 255.255.255.255 ::1 :: fe80::1 fd00::1 fec0::1 ff0e::1 ::ffff:10.0.0.1 ::10.0.0.1
    64:ff9b::10.0.0.1 64:ff9b:1::1 2002:a00:1:: 2001:0:a00:1::1 ::ffff:0:10.0.0.1
"""


def ask(url, seconds=30):
    with closing(guarded.Client(seconds=seconds, most_bytes=100)) as client:
        return client.request("POST", guarded.check_url(url), {}, b"{}")


@pytest.fixture
def serve(network):
    """Gives the port of a server that sends `first`, and then `again` until it is hung up on."""
    done = threading.Event()

    def answer(listener, first, again, tls):
        with suppress(OSError), ExitStack() as stack:
            peer = stack.enter_context(listener.accept()[0])
            peer = stack.enter_context(tls.wrap_socket(peer, server_side=True)) if tls else peer
            peer.recv(4096)
            peer.sendall(first)
            while not done.wait(0.01):
                peer.sendall(again)

    def start(first, again=b"", tls=None):
        listener = running.enter_context(socket.create_server((HOST, 0)))
        threading.Thread(target=answer, args=[listener, first, again, tls], daemon=True).start()
        return listener.getsockname()[1]

    with ExitStack() as running:
        yield start
        done.set()


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_an_address_that_is_not_public_is_never_dialled(network, address):
    network.names["hook.test"] = [address]

    for host in ("hook.test", f"[{address}]" if ":" in address else address):
        with pytest.raises(Misconfigured, match="not a public address"):
            ask(f"https://{host}/")
    assert network.dialled == []


@pytest.mark.parametrize("host", ["127.0.0.1", "2130706433", "0x7f.1", "localhost", "a.localhost."])
def test_loopback_is_barred_unless_it_is_listed(network, settings, host):
    settings.WEBHOOK_NETWORKS = []

    with pytest.raises(Misconfigured):
        guarded.check_url(f"https://{host}/")


@pytest.mark.parametrize(
    "url",
    ["", "hook.test", "ftp://a.test", "https://", "https://a:b@c.test", "https://a.test:99999",
     "https://a.test/\r\nX: y", "https://a b/", "https://[::1", "https://xn--/",
     "https://a[b.test/", "https://a.test:0/"],
)  # fmt: skip
def test_a_malformed_url_is_refused(network, url):
    with pytest.raises(Misconfigured, match="Give a URL"):
        guarded.check_url(url)


def test_a_public_address_needs_https_and_only_it_is_dialled(network):
    network.names["hook.test"] = ["10.0.0.1", PUBLIC]

    with pytest.raises(Misconfigured, match="needs HTTPS"):
        ask("http://hook.test/")
    with pytest.raises(Unreachable, match="let nothing leave"):
        ask("https://hook.test/")
    assert network.dialled == [PUBLIC]


def test_a_resolver_that_changes_its_answer_is_checked_at_each_connection(network, serve):
    network.names["hook.test"] = iter([[HOST], ["10.0.0.1"]])
    url = f"http://hook.test:{serve(OK)}/"

    assert ask(url) == (200, b"ok")
    with pytest.raises(Misconfigured):
        ask(url)
    assert network.dialled == [HOST]


def test_no_proxy_is_used_and_no_redirect_followed(network, serve, monkeypatch):
    for variable in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
        monkeypatch.setenv(variable, f"http://{HOST}:{serve(OK)}")
    monkeypatch.setenv("no_proxy", "")
    moved = (
        f"HTTP/1.1 307 Moved\r\nlocation: http://{HOST}:{serve(OK)}/\r\ncontent-length: 0\r\n\r\n"
    )

    assert ask(f"http://{HOST}:{serve(moved.encode())}/").status == 307
    assert network.dialled == [HOST]


def test_hosts_that_are_no_longer_called_keep_no_threads():
    first = outside.call("The name server of old.test", threading.current_thread)

    for number in range(outside.MOST_SERVICES):
        outside.call(f"The name server of {number}.test", int)

    first.join(30)
    assert not first.is_alive()


def test_an_answer_is_capped_in_time_and_in_size(serve):
    with pytest.raises(Unreachable, match=r"no answer in 0\.2 seconds"):
        ask(f"http://{HOST}:{serve(b'HTTP/1.1 200 ', b'O')}/", seconds=0.2)

    endless = serve(b"HTTP/1.1 200 OK\r\n\r\n", b"x" * 1000)
    assert ask(f"http://{HOST}:{endless}/") == (200, b"x" * 100)


def test_the_certificate_must_be_trusted_and_name_the_host(network, serve, tmp_path, monkeypatch):
    own = Certified("hook.test", x509.SubjectAlternativeName([x509.DNSName("hook.test")]))
    certificate = own.certificate.public_bytes(Encoding.PEM)
    key = own.key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    (file := tmp_path / "own.pem").write_bytes(key + certificate)
    (tls := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(file)
    network.names = {"hook.test": [HOST], "other.test": [HOST]}

    with pytest.raises(Unreachable, match="CERTIFICATE_VERIFY_FAILED"):
        ask(f"https://hook.test:{serve(OK, tls=tls)}/")
    monkeypatch.setattr(guarded, "_trust", lambda: ssl.create_default_context(cafile=file))
    with pytest.raises(Unreachable, match="mismatch"):
        ask(f"https://other.test:{serve(OK, tls=tls)}/")
    assert ask(f"https://hook.test:{serve(OK, tls=tls)}/") == (200, b"ok")
