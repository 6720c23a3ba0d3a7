"""A publisher's site and newsrec on two origins, for a real browser."""

import threading
from contextlib import contextmanager
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server

from django.conf import settings
from django.db import connections

PICTURE = b'<svg xmlns="http://www.w3.org/2000/svg" width="900" height="1200"/>'

# Runs before any script of the page, and keeps whatever would harm it.
WATCH = """
window.harm = [];
addEventListener("securitypolicyviolation", (event) => harm.push(event.violatedDirective));
addEventListener("error", (event) => harm.push(event.message));
addEventListener("unhandledrejection", (event) => harm.push(String(event.reason)));
new PerformanceObserver((list) => {
  for (const shift of list.getEntries()) harm.push(`a layout shift of ${shift.value}`);
}).observe({ type: "layout-shift", buffered: true });
"""


class _Server(ThreadingMixIn, WSGIServer):
    def process_request_thread(self, request, client_address):
        super().process_request_thread(request, client_address)
        if settings.configured:  # a benchmark serves only the paper
            connections.close_all()

    @property
    def origin(self):
        return f"http://127.0.0.1:{self.server_port}"

    def stop(self):
        self.shutdown()
        self.socket.close()


class _Quiet(WSGIRequestHandler):
    timeout = 5  # for a connection that the browser opens ahead of need and never uses

    def get_environ(self):
        return super().get_environ() | {"RAW_URI": self.path}  # as the real server gives it

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(application):
    with make_server("127.0.0.1", 0, application, _Server, _Quiet) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class Paper:
    """A WSGI application whose pages have a strict content security policy."""

    def __init__(self, newsrec_origin):
        self._files = {"/picture.svg": ("image/svg+xml", PICTURE)}
        self._policy = (
            f"default-src 'none'; script-src 'self' {newsrec_origin}; "
            f"connect-src {newsrec_origin}; style-src 'self'; img-src 'self'; "
            "require-trusted-types-for 'script'"
        )

    def add_file(self, path, content_type, content):
        self._files[path] = (content_type, content.encode())

    def add_page(self, path, content, lang="en", css="", head=""):
        self.add_file(f"{path}.css", "text/css", css)
        self.add_file(
            path,
            "text/html; charset=utf-8",
            f'<!doctype html><html lang="{lang}"><title>The Paper</title>{head}'
            '<meta name="viewport" content="width=device-width">'
            f'<link rel="stylesheet" href="{path}.css">'
            f"<main><h1>The Paper</h1>{content}<p>Set and printed in the city.</p></main>",
        )

    def __call__(self, environ, start_response):
        found = self._files.get(environ["PATH_INFO"])
        content_type, content = found or ("text/plain", b"")
        headers = [("Content-Type", content_type), ("Content-Security-Policy", self._policy)]
        start_response("200 OK" if found else "404 Not Found", headers)
        return [content]
