"""Posts requests that were made beforehand, from clients that take little of the machine."""

import re
import socket
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

CLIENTS = 4
_LENGTH = re.compile(rb"content-length: (\d+)", re.IGNORECASE)


def request(path: str, headers: Mapping[str, str], body: bytes) -> bytes:
    """Returns a POST to a route of the API, as it is sent."""
    given = {"Host": "127.0.0.1", "Content-Length": len(body), **headers}
    lines = (f"POST /api/v1{path} HTTP/1.1", *(f"{name}: {text}" for name, text in given.items()))
    return "\r\n".join((*lines, "", "")).encode() + body


def send(url: str, requests: Sequence[bytes], seconds: float) -> tuple[int, float]:
    """Sends requests until they or the seconds run out. Returns their number and the time taken."""
    unsent, start = iter(requests), time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as threads:
        clients = [threads.submit(_client, url, unsent, start + seconds) for _ in range(CLIENTS)]
        return sum(client.result() for client in clients), time.perf_counter() - start


def _client(url: str, unsent: Iterator[bytes], until: float) -> int:
    answered, address = 0, urlsplit(url)
    with socket.create_connection((address.hostname, address.port or 80)) as connection:
        while time.perf_counter() < until and (sent := next(unsent, None)):
            connection.sendall(sent)
            answer = b""
            while not _is_whole(answer) and (more := connection.recv(65536)):
                answer += more
            if not answer.startswith(b"HTTP/1.1 200"):
                raise SystemExit(answer.decode() or "The site closed the connection.")
            answered += 1
    return answered


def _is_whole(answer: bytes) -> bool:
    head, has_ended, body = answer.partition(b"\r\n\r\n")
    if length := _LENGTH.search(head):
        return bool(has_ended) and len(body) >= int(length[1])
    return body.endswith(b"0\r\n\r\n")
