"""The accounts that were suggested to a reader. The night's shortlists hold only numbers."""

from functools import partial

from newsrec.models import SocialAccount, Suggestion
from newsrec.social.personal_data import by_account, listed_by_name, move_pairs
from newsrec.storage.mongo import Document


def _download(account: SocialAccount) -> Document:
    fields = ("time", "followed_at", "dismissed_at", "position", "source")
    return {"suggestions": listed_by_name(Suggestion.objects.filter(reader=account), *fields)}


PERSONAL_DATA = (
    by_account((Suggestion,), _download, partial(move_pairs, Suggestion.objects.all())),
)
