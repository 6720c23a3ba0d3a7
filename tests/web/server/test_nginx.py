"""deploy/nginx.conf under the real nginx, with nothing behind it: what it passes on gets 502."""

import socket
import ssl
import subprocess
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest

from tests.support.processes import eventually, free_port

CONF = Path(__file__).parents[3] / "deploy" / "nginx.conf"
PASSED_ON = 502


@pytest.fixture
def url(nginx_program, tmp_path):
    port, site = free_port(), CONF.read_text()
    for theirs, ours in {
        "listen 80": f"listen 127.0.0.1:{free_port()}",
        "listen 443": f"listen 127.0.0.1:{port}",
        "127.0.0.1:8000;": f"unix:{tmp_path}/nothing down;",
        "/etc/ssl/newsrec": tmp_path,
        "/var/log/nginx": tmp_path,
    }.items():
        site = site.replace(theirs, str(ours))
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    folders = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    main = "daemon off; master_process off; pid pid; error_log main.log; events {}"
    (tmp_path / "conf").write_text(f"{main} http {{ {folders} {site} }}")
    certify = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=x -keyout privkey.pem"
    subprocess.run([*certify.split(), "-out", "fullchain.pem"], cwd=tmp_path, check=True)
    with subprocess.Popen([nginx_program, "-p", tmp_path, "-c", "conf"]) as nginx:
        try:
            eventually(lambda: (tmp_path / "pid").exists() or nginx.poll())
            yield httpx.URL(f"https://127.0.0.1:{port}")
        finally:
            nginx.terminate()


def test_one_address_has_a_hundred_bodies_under_way_and_can_still_read(url):
    tls = ssl.create_default_context()
    tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
    with ExitStack() as stack:
        http = stack.enter_context(httpx.Client(verify=tls))

        def send_half():
            connection = tls.wrap_socket(socket.create_connection((url.host, url.port), 10))
            stack.enter_context(connection)
            connection.sendall(b"POST / HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\n[")

        for _ in range(99):
            send_half()
        assert http.post(url).status_code == PASSED_ON
        send_half()
        eventually(lambda: http.post(url).status_code == 429)
        assert http.get(url).status_code == PASSED_ON


def test_no_log_has_the_token_or_key_of_a_request_that_failed(url, tmp_path):
    assert httpx.get(url.join("/reset/1/secret?key=secret"), verify=False).status_code == PASSED_ON
    eventually(lambda: "/reset/***" in (tmp_path / "newsrec.log").read_text())
    assert not any("secret" in log.read_text() for log in tmp_path.glob("*.log"))
