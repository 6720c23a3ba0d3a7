"""A reader's profile, and their account with the app."""

from django.forms import model_to_dict

from newsrec.accounts import profiles
from newsrec.models import Account, AccountSession, ReaderProfile
from newsrec.pages import subscribers
from newsrec.storage import gone_readers
from newsrec.storage.mongo import Document
from newsrec.storage.reader_data import Phase, derived, table


def _profile(reader_id: str) -> Document:
    return {"profile": profiles.described(reader_id)}


def _merge_profile(source: str, target: str) -> None:
    """Moves a profile to the target, whose own wins where it has a value.

    Of two words on whether they subscribe, the later stands.
    """
    stored = ReaderProfile.objects.in_bulk([source, target])
    if source in stored:
        fields = [model_to_dict(stored[id]) for id in (source, target) if id in stored]
        known = {
            name: value for each in fields for name, value in each.items() if value is not None
        }
        word = {name: fields[0][name] for name in subscribers.FIELDS}
        profiles.set_profiles([known | word | {"id": target}])
        stored[source].delete()


def _account(reader_id: str) -> Document:
    account = Account.objects.filter(reader_id=reader_id).first()
    details = account and {
        "email": account.email,
        "last_sign_in": account.last_login,
        "profiling": account.profiling,
        "browsers_signed_in": account.sessions.count(),
    }
    return {"account": details}


PERSONAL_DATA = (
    table(ReaderProfile, _profile, "id", merge=_merge_profile),
    table(
        Account,
        _account,
        places=(Account, AccountSession),
        # It stays. Moved, its password would open the target, and the target's cookie the account.
        merge=lambda *_: None,
        phase=Phase.SIGN_IN,
    ),
    derived((), "A reader's tokens aren't stored, and end here.", gone_readers.note),
)
