"""A Celery worker for the test's own site, which notes each part of `portraits` that it starts.

While the key `held` exists, a process that has done one part stops in the middle of its next.
"""

import json
import os
import time


def main(name, environment, database):
    os.environ.update(environment)
    import django
    from django.conf import settings

    from newsrec.celery import app

    settings.DATABASES["default"]["NAME"] = database
    django.setup()
    from newsrec.pages.stored_portraits import StoredPortraits
    from newsrec.storage import redis

    results, meanwhile = StoredPortraits.results, StoredPortraits.meanwhile

    def noted_results(work, reader_ids):
        redis.client().rpush("starts", json.dumps([os.getpid(), reader_ids[0]]))
        if redis.client().hincrby("counts", os.getpid()) == 2:
            while redis.client().exists("held"):
                time.sleep(0.02)
        return results(work, reader_ids)

    def noted_meanwhile(work):
        redis.client().set("runner", os.getpid())
        meanwhile(work)

    StoredPortraits.results, StoredPortraits.meanwhile = noted_results, noted_meanwhile
    StoredPortraits.part_size = 2
    from newsrec.scheduling import split

    split.MOST_UNSPLIT = 0
    alone = ("--without-gossip", "--without-heartbeat", "--without-mingle")
    options = ("--queues=batch", "--concurrency=1", "--disable-prefetch", f"--hostname={name}")
    app.start(["--quiet", "--skip-checks", "worker", *options, *alone])
