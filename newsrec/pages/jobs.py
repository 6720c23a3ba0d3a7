"""The jobs that prepare what pages draw on."""

from datetime import timedelta

from newsrec.scheduling.job import Job
from newsrec.scheduling.queues import LIVE

HOT = Job(
    "hot",
    "newsrec.pages.hot.refresh",
    "Works out hot values",
    every=timedelta(minutes=1),
    queue=LIVE,
    night_order=30,
    task="refresh_hot",
)
PORTRAITS = Job(
    "portraits",
    "newsrec.pages.stored_portraits.StoredPortraits",
    "Draws articles’ and readers’ portraits",
    night_order=20,
    by_reader=True,
)
GROUPS = Job(
    "groups", "newsrec.pages.groups.build", "Finds each group’s favourites", night_order=40
)
LISTS = Job(
    "lists",
    "newsrec.pages.stored_lists.StoredLists",
    "Stores lists, for when ranking fails",
    night_order=70,
    by_reader=True,
)
