"""The process in which the demo's simulated readers read."""

import os
from threading import Thread

import django

from newsrec.base import garbage

os.nice(5)
garbage.collect_less_often()
django.setup()

from newsrec.ops.demo import seed  # noqa: E402 (it imports models)
from newsrec.pages.warm_up import warm_up  # noqa: E402

warm_up()  # which waits for whoever is compiling the engine
Thread(target=seed.run_remaining_jobs, daemon=True).start()
seed.keep_reading()
