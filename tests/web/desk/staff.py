"""People at the desk, each with a client that is signed in."""

import re
from html import unescape
from html.parser import HTMLParser

from django.contrib.auth.models import User
from django.test import Client
from django.utils.html import strip_tags

from newsrec.models import AuditEntry, Member
from newsrec.storage import articles


class Person:
    def __init__(self, name, role, sees_readers=False, editions=()):
        self.user = User.objects.create(username=name, is_staff=True)
        rights = {"role": role, "sees_readers": sees_readers, "editions": list(editions)}
        Member.objects.create(user=self.user, **rights)
        self.client = Client(SERVER_NAME="127.0.0.1")
        self.client.force_login(self.user)

    def get(self, path, **options):
        return self.client.get(f"/desk/{path}", options or None)

    def post(self, path, **fields):
        """Ends on the page that the browser would."""
        return self.client.post(f"/desk/{path}", fields, follow=True)

    def reads(self, path, **options):
        answer = self.get(path, **options)
        assert answer.status_code == 200, words_of(answer)
        return words_of(answer)

    def lists(self, **selection):
        return [row.article.id for row in self.get("articles/", **selection).context["rows"]]

    def changes(self, what, *ids, **fields):
        numbers = ",".join(str(number_of(id)) for id in ids)
        return self.post(f"articles/change/?do={what}", articles=numbers, **fields)


def words_of(answer):
    """What the page says, from its messages on, with single spaces."""
    html = answer.content.decode().partition('id="main"')[2].replace("<", " <")
    return re.sub(r"\s+", " ", unescape(strip_tags(html))).replace(" ,", ",").replace(" .", ".")


def fields_of(answer):
    """What a browser would send for the page's fields, left as they are."""
    parser = _Fields()
    parser.feed(answer.content.decode().partition("<main")[2].partition("</main>")[0])
    return parser.fields


def number_of(article_id):
    return articles.get(article_id)["number"]


def audit_trail(kind):
    """Oldest first, as sentences."""
    return [str(entry) for entry in AuditEntry.objects.filter(kind=kind).order_by("id")]


def last_change():
    entry = AuditEntry.objects.latest("id")
    return str(entry), entry.before, entry.after


class _Fields(HTMLParser):
    def __init__(self):
        super().__init__()
        self.fields, self._open = {}, None

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "input" and "name" not in given:
            return
        if tag in ("textarea", "select"):
            self._open = tag, given["name"]
            self.fields[given["name"]] = ""
        elif tag == "option" and "selected" in given:
            self.fields[self._open[1]] = given["value"]
        elif tag == "input" and (given.get("type") != "checkbox" or "checked" in given):
            self.fields[given["name"]] = re.sub("\r?\n", "\r\n", given.get("value") or "")

    def handle_data(self, data):
        if self._open and self._open[0] == "textarea":
            self.fields[self._open[1]] += data.removeprefix("\n").replace("\n", "\r\n")

    def handle_endtag(self, tag):
        if tag in ("textarea", "select"):
            self._open = None
