"""Makes each simulated reader follow a few others of the same region."""

from random import Random

from newsrec.base.parts import in_parts
from newsrec.models import SocialAccount
from newsrec.ops.demo.population import Row
from newsrec.social import changes, follows
from newsrec.social.changes import RelationChange

FOLLOWS_EACH = 6


def connect(readers: list[Row]) -> None:
    random, wanted = Random(0), []
    for reader in readers:
        near = [r["id"] for r in readers if r["region"] == reader["region"] and r is not reader]
        wanted += [RelationChange(reader["id"], id) for id in random.sample(near, FOLLOWS_EACH)]
    for part in in_parts(wanted, changes.AT_ONCE):
        changes.apply(part)
    ids = [reader["id"] for reader in readers]
    follows.bring_to_pages(ids)
    unnamed = list(SocialAccount.objects.filter(id__in=ids, name=""))
    for account in unnamed:
        account.name = account.id.replace("simulated-", "Simulated reader ")
    SocialAccount.objects.bulk_update(unnamed, ["name"])
