"""The site as `up` serves it, but with pages answered from `THREADS` threads, not in greenlets."""

import os
from concurrent.futures import ThreadPoolExecutor

from newsrec.asgi import application as app
from newsrec.web.server.request_kinds import Classification, RequestKind

app._classifier.classify = lambda *_: Classification(RequestKind.LIST)
app._threads[RequestKind.LIST] = ThreadPoolExecutor(int(os.environ["THREADS"]))
