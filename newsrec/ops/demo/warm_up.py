"""The process that compiles the engine, while the demo's stores start and its home is filled."""

import django

from newsrec.base import garbage

garbage.collect_less_often()
django.setup()

from newsrec.pages.warm_up import warm_up  # noqa: E402 (it imports models)

warm_up()
