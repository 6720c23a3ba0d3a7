"""The social routes, in a test's words."""

from urllib.parse import quote

from newsrec.models import SocialAccount


def path_of(reader, name, other):
    return f"/readers/{quote(reader, safe='')}/{name}/{quote(other, safe='')}"


def relate(site, name, *pairs, method="PUT"):
    """Each pair is two ids with a `>` between them."""
    for pair in pairs:
        reader, other = pair.split(">")
        site.http.request(method, path_of(reader, name, other)).raise_for_status()


def follow(site, *pairs):
    relate(site, "follows", *pairs)


def unfollow(site, *pairs):
    relate(site, "follows", *pairs, method="DELETE")


def set_up(site, reader, **fields):
    return site.http.put(f"/readers/{reader}/social", json=fields).raise_for_status().json()


def suggested(site, reader, **options):
    """By id and in order, each one's context."""
    items = site.page(reader, "who-to-follow", **options)["items"]
    return {item["id"]: item["context"] for item in items}


def number_of(id):
    return SocialAccount.objects.get(id=id).number
