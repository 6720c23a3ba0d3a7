"""When a reader stopped paying. Nothing else that reports keep names a reader."""

from newsrec.models import Lapse
from newsrec.storage.reader_data import plain_table

PERSONAL_DATA = (plain_table(Lapse, "subscription_lapses", "time"),)
