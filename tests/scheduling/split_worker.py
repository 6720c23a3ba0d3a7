"""A Celery worker for the test's own site, which notes each part of `portraits` that it starts.

While the key `held` exists, a process that has done one part stops in the middle of its next.
"""

import json
import os
import time

import polars


def main(environment, database):
    os.environ.update(environment)
    import django
    from django.conf import settings

    import newsrec.celery  # noqa: F401

    settings.DATABASES["default"]["NAME"] = database
    django.setup()
    from newsrec.ops.runtime.workers import work
    from newsrec.pages.stored_portraits import StoredPortraits
    from newsrec.scheduling import split
    from newsrec.storage import redis

    results, meanwhile = StoredPortraits.results, StoredPortraits.meanwhile

    def noted_results(run, reader_ids):
        redis.client().rpush("starts", json.dumps([os.getpid(), reader_ids[0]]))
        redis.client().sadd("threads", polars.thread_pool_size())
        if redis.client().hincrby("counts", os.getpid()) == 2:
            while redis.client().exists("held"):
                time.sleep(0.02)
        return results(run, reader_ids)

    def noted_meanwhile(run):
        redis.client().set("runner", os.getpid())
        meanwhile(run)

    StoredPortraits.results, StoredPortraits.meanwhile = noted_results, noted_meanwhile
    StoredPortraits.part_size = 2
    split.MOST_UNSPLIT = 0
    work("batch", niceness=0)
