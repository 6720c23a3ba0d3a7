"""The process that compiles the engine, while the demo's stores start and its home is filled."""

import django

django.setup()

from newsrec.pages import worker  # noqa: E402 (it imports models)

worker.warm_up()
