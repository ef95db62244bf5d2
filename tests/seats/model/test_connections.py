"""The way to a model's server: certificates, proxies and a connection that stays open."""

import asyncio
import os
import socket
import ssl
import threading
from contextlib import suppress
from socketserver import StreamRequestHandler, ThreadingTCPServer

import httpx2
import pytest
import trustme

import spillover
from spillover import SeatError
from spillover.seats.model import wire
from tests.support.model_server import ModelServer, Raw

pytestmark = pytest.mark.usefixtures("short_pauses")

MOVE = {"lockdown": 3, "testing": 2}


@pytest.fixture(autouse=True)
def no_proxy_of_this_machine(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
def server():
    with ModelServer(lambda request: MOVE) as server:
        yield server


def play(address, provider="openai"):
    seat = spillover.Model(f"{provider}:m", base_url=address)
    return spillover.play("contagion", [seat], seed=1, config={"weeks": 4})


def test_a_silent_connection_is_kept_alive(server):
    async def options_of_the_socket():
        async with wire.open_client() as http:
            responses = []
            http.event_hooks = {"response": [lambda response: asyncio.sleep(0, responses.append(response))]}
            await wire.send(http, httpx2.Request("POST", server.url() + "/nowhere", json={}))
            connection = responses[0].extensions["network_stream"].get_extra_info("socket")
            options = (socket.SOL_SOCKET, socket.SO_KEEPALIVE), (socket.IPPROTO_TCP, socket.TCP_KEEPINTVL)
            return [connection.getsockopt(*option) for option in options]

    is_on, interval = asyncio.run(options_of_the_socket())
    assert (bool(is_on), interval) == (True, 60)


def test_a_certificate_that_is_not_trusted_is_named_and_the_advice_works(monkeypatch, tmp_path):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    server = ModelServer(lambda request: MOVE)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    address = server.url().replace("http:", "https:")
    with server:
        with pytest.raises(SeatError, match=r"certificate that is not trusted.*SSL_CERT_FILE \(unable to get.*\)\.?$"):
            play(address)
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        assert play(address).done


def test_https_to_a_plain_server_is_named():
    class Plain(StreamRequestHandler):
        def handle(self):
            self.connection.recv(65536)

    with ThreadingTCPServer(("127.0.0.1", 0), Plain) as plain:
        threading.Thread(target=plain.serve_forever, args=(0.01,), daemon=True).start()
        with pytest.raises(SeatError, match=r"makes no TLS connection.*write http://"):
            play(f"https://127.0.0.1:{plain.server_address[1]}/v1")
        plain.shutdown()


def test_a_missing_file_of_certificates_is_named(server, monkeypatch, tmp_path):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "gone.pem"))
    with pytest.raises(SeatError, match=r"SSL_CERT_FILE, .*gone\.pem \(No such file"):
        play(server.url())


class _Socks(StreamRequestHandler):
    """SOCKS 5, to the one port that its server is given."""

    def handle(self):
        self.rfile.read(self.rfile.read(2)[1])
        self.wfile.write(b"\5\0")
        self.server.asked_for.append(int.from_bytes(self.rfile.read(10)[-2:]))
        self.wfile.write(b"\5\0\0\1" + bytes(6))
        with socket.create_connection(("127.0.0.1", self.server.target)) as onward:
            threading.Thread(target=_copy, args=(onward, self.connection), daemon=True).start()
            _copy(self.connection, onward)


def _copy(source, target):
    with suppress(OSError):
        while data := source.recv(65536):
            target.sendall(data)


def test_a_socks_proxy_is_used(server, monkeypatch):
    with ThreadingTCPServer(("127.0.0.1", 0), _Socks) as proxy:
        proxy.target, proxy.asked_for, proxy.daemon_threads = server.server_port, [], True
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{proxy.server_address[1]}")
        assert play(server.url()).done
        proxy.shutdown()
    assert set(proxy.asked_for) == {server.server_port}


@pytest.mark.parametrize(
    ("scheme", "message"),
    [("socks5", "through the environment's proxy at 127.0.0.1:.* unreachable"), ("socks4", "a proxy in ALL_PROXY")],
)
def test_a_proxy_that_cannot_be_used_is_named_without_its_password(scheme, message, server, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://me:a-password@127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(SeatError, match=message) as stopped:
            play(server.url())
    assert "a-password" not in str(stopped.value)


@pytest.mark.parametrize(
    ("provider", "path", "advice"),
    [
        ("openai", "", "ends in /v1"),
        ("openai-responses", "/api", "ends in /v1"),
        ("anthropic", "/v1", "leaves out /v1"),
    ],
)
def test_a_wrong_base_path_is_not_taken_for_an_unknown_model(provider, path, advice, server):
    with pytest.raises(SeatError, match=f"has no such path.*{advice}"):
        play(server.url("anthropic") + path, provider)


def test_an_answer_past_the_limit_of_size_stops_the_run(server, monkeypatch):
    monkeypatch.setattr(wire, "LARGEST_BODY", 2**20)
    server.script = lambda request: Raw(200, " " * 2**21)
    with pytest.raises(SeatError, match="larger than 1 MiB"):
        play(server.url())
