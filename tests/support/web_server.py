"""Real web servers on loopback, and feeds for them to serve."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass(frozen=True)
class Reply:
    body: str | bytes = b""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Visit:
    path: str
    headers: Message
    body: bytes


class Handler(BaseHTTPRequestHandler):
    server: "Server"

    def do_GET(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.visits.append(Visit(self.path, self.headers, body))
        page = self.server.pages.get(self.path, Reply(status=404))
        with suppress(ConnectionError):
            if reply := page(self) if callable(page) else page:
                self._send(reply)

    do_POST = do_GET

    def log_message(self, *args: object) -> None:
        pass

    def _send(self, reply: Reply) -> None:
        self.send_response(reply.status)
        for name, value in reply.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.body.encode() if isinstance(reply.body, str) else reply.body)


Page = Reply | Callable[[Handler], Reply | None]


class Server(ThreadingHTTPServer):
    def __init__(self, address: str = "127.0.0.1", port: int = 0) -> None:
        super().__init__((address, port), Handler)
        self.url = f"http://{address}:{self.server_port}"
        self.pages: dict[str, Page] = {}
        self.visits: list[Visit] = []

    def serve(self, path: str, page: Page | str | bytes) -> str:
        self.pages[path] = Reply(page) if isinstance(page, str | bytes) else page
        return self.url + path

    @property
    def paths(self) -> list[str]:
        return [visit.path for visit in self.visits]


@contextmanager
def running(server: Server) -> Iterator[Server]:
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    with server:
        yield server
        server.shutdown()


def redirect(location: str) -> Reply:
    return Reply(status=302, headers={"Location": location})


def item(more: str = "", **elements: str) -> str:
    inner = "".join(f"<{name}>{text}</{name}>" for name, text in elements.items())
    return f"<item>{inner}{more}</item>"


def rss(*items: str, title: str = "The Bugle", home: str = "https://bugle.example/") -> str:
    return (
        '<rss version="2.0" xmlns:media="http://search.yahoo.com/mrss/"'
        ' xmlns:content="http://purl.org/rss/1.0/modules/content/">'
        f"<channel><title>{title}</title><link>{home}</link>{''.join(items)}</channel></rss>"
    )


def news_sitemap(title: str, link: str) -> str:
    return f"""<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"
      xmlns:n="http://www.google.com/schemas/sitemap-news/0.9"
      xmlns:i="http://www.google.com/schemas/sitemap-image/1.1">
    <url><loc>https://bugle.example/about</loc></url>
    <url><loc>{link}</loc><i:image><i:loc>/ferry.jpg</i:loc></i:image><n:news>
      <n:publication><n:name>The Bugle</n:name><n:language>en</n:language></n:publication>
      <n:publication_date>2024-03-01T12:00+01:00</n:publication_date>
      <n:title>{title}</n:title><n:keywords>ferry, harbour</n:keywords>
    </n:news></url></urlset>"""


def sitemap_index(*urls: str) -> str:
    listed = "".join(f"<sitemap><loc>{url}</loc></sitemap>" for url in urls)
    return f"<sitemapindex>{listed}</sitemapindex>"
