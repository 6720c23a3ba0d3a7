"""The reads that the related job holds in its memory, and learns to drop from a stream in Redis."""

from newsrec.storage.erased_readers import announce
from newsrec.storage.reader_data import PersonalData, Phase

PERSONAL_DATA = (
    PersonalData((), "They are the reader's latest events.", announce, announce, Phase.LATE),
)
