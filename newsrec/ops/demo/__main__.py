"""The process in which the demo's simulated readers read."""

import os
from threading import Thread

import django

os.nice(5)
django.setup()

from newsrec.ops.demo.seed import (
    finish_the_night,
    keep_reading,  # noqa: E402 (they import models)
)
from newsrec.pages import worker  # noqa: E402

worker.warm_up()  # which waits for whoever is compiling the engine
Thread(target=finish_the_night, daemon=True).start()
keep_reading()
