"""The process in which the demo's simulated readers read."""

import django

django.setup()

from newsrec.demo.seed import keep_reading  # noqa: E402 (it imports models)

keep_reading()
