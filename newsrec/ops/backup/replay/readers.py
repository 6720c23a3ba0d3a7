"""Applies the journal's entries about readers, whom it finds in the restored site by hash."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import product

from django.contrib.auth.hashers import make_password
from django.contrib.sessions.models import Session

from newsrec.accounts import profiles, readers
from newsrec.models import (
    Account,
    AccountSession,
    FeedAddress,
    HashedOptOut,
    JournalEntry,
    PushSubscription,
    SocialAccount,
    Subscription,
)
from newsrec.social import accounts, changes
from newsrec.social.changes import RelationChange
from newsrec.storage import sql
from newsrec.storage.log import erasures

Kind = JournalEntry.Kind


class ReaderReplay:
    """One pass over the entries about readers. `backed_up_at` is when the backup began."""

    def __init__(self, entries: list[JournalEntry], backed_up_at: int) -> None:
        self._entries, self._backed_up_at = entries, backed_up_at
        self._hashed = erasures.hasher()
        self.unmatched = 0  # settings and blocks of readers whom the backup doesn't know

    def run(self) -> None:
        in_order = {
            Kind.ERASURE: self._erase,
            Kind.PROFILING: self._set_profiling,
            Kind.PASSWORD: self._end_password,
            Kind.PRIVACY: self._set_privacy,
            Kind.BLOCK: self._set_block,
            Kind.READER_FEEDS: self._revoke_feeds,
        }
        for each in self._entries:
            if apply := in_order.get(Kind(each.kind)):
                apply(each)
        self._end_subscriptions()
        self._end_sessions()

    def _erase(self, entry: JournalEntry) -> None:
        times = {**entry.details["earlier_ids"], entry.subject: entry.details["time"]}
        digests = self._digests(entry.subject, entry.details["earlier_ids"])
        for digest in digests:
            if reader_id := self._ids.get(digest):
                readers.erase_again(reader_id, times[digest])
        HashedOptOut.objects.filter(digest__in=digests).delete()
        erasures.keep_erased(times | dict.fromkeys(entry.details["events"], entry.details["time"]))

    def _set_profiling(self, entry: JournalEntry) -> None:
        profiling = entry.details["profiling"]
        for digest in self._digests(entry.subject, entry.details["earlier_ids"]):
            if reader_id := self._ids.get(digest):
                profiles.set_profiling(reader_id, profiling)
                theirs = Account.objects.filter(reader_id=reader_id)
                theirs.update(profiling=entry.details["of_account"])
            elif profiling:
                HashedOptOut.objects.filter(digest=digest).delete()
            else:
                HashedOptOut.objects.get_or_create(digest=digest)

    def _end_password(self, entry: JournalEntry) -> None:
        """Makes a reader's old password unusable. They set another by a link in a mail."""
        if reader_id := self._ids.get(entry.subject):
            Account.objects.filter(reader_id=reader_id).update(password=make_password(None))
            AccountSession.objects.filter(account__reader_id=reader_id).delete()

    def _set_privacy(self, entry: JournalEntry) -> None:
        reader_ids = self._known(entry.subject, entry.details["earlier_ids"])
        self.unmatched += not reader_ids
        with sql.writing():
            numbers = accounts.enrol(reader_ids).values()
            SocialAccount.objects.filter(number__in=numbers).update(**entry.details["settings"])

    def _set_block(self, entry: JournalEntry) -> None:
        details = entry.details
        if "byline" in details:
            others = [details["byline"]]
        else:
            others = self._known(details["other"], details["others_earlier_ids"])
        pairs = list(product(self._known(entry.subject, details["earlier_ids"]), others))
        self.unmatched += not pairs
        relation, stands = details["relation"], details["stands"]
        wanted = (RelationChange(one, other, relation, stands, entry.time) for one, other in pairs)
        changes.apply([each for each in wanted if not each.fault])

    def _revoke_feeds(self, entry: JournalEntry) -> None:
        rows = FeedAddress.objects.all()
        if entry.subject:
            theirs = self._known(entry.subject, entry.details["earlier_ids"])
            rows = rows.filter(reader_id__in=theirs)
        rows.delete()

    def _end_subscriptions(self) -> None:
        """Deletes ended subscriptions, unless the same reader has subscribed the address again."""
        channels = (
            (Kind.MAIL, Subscription.objects, "email", "reader_id"),
            (Kind.PUSH, PushSubscription.objects, "endpoint", "reader__id"),
        )
        for kind, rows, *columns in channels:
            latest = {e.subject: e.details["reader"] for e in self._entries if e.kind == kind}
            for pk, *names in list(rows.values_list("pk", *columns)) if latest else ():
                address, reader = map(self._hashed, names)
                if latest.get(address, reader) != reader:
                    rows.filter(pk=pk).delete()

    def _end_sessions(self) -> None:
        ended = {each.subject for each in self._entries if each.kind == Kind.SIGN_OUT}
        if not ended:
            return
        for key in list(Session.objects.values_list("pk", flat=True)):
            if self._hashed(key) in ended:
                Session.objects.filter(pk=key).delete()
        sessions = AccountSession.objects.values_list("pk", "account__reader_id", "key")
        for pk, *names in list(sessions):
            if self._hashed("".join(names)) in ended:
                AccountSession.objects.filter(pk=pk).delete()

    def _digests(self, digest: str, earlier_ids: Mapping[str, int]) -> list[str]:
        """Returns the hashes that the backup may have a reader under.

        An id that was merged before the backup isn't one: what it has there is a new history.
        """
        since = (earlier for earlier, time in earlier_ids.items() if time >= self._backed_up_at)
        return list(dict.fromkeys([digest, *since]))

    def _known(self, digest: str, earlier_ids: Mapping[str, int]) -> list[str]:
        return [self._ids[each] for each in self._digests(digest, earlier_ids) if each in self._ids]

    @cached_property
    def _ids(self) -> dict[str, str]:
        """The ids that the entries name and the site has, keyed by hash."""
        named = {digest for each in self._entries for digest in _digests_in(each)}
        return {digest: id for id in readers.stored_ids() if (digest := self._hashed(id)) in named}


def _digests_in(entry: JournalEntry) -> Iterator[str]:
    yield from (entry.subject, entry.details.get("other", ""))
    yield from entry.details.get("earlier_ids", ())
    yield from entry.details.get("others_earlier_ids", ())
