"""The desk of a publisher with two titles, for someone who works on one of them."""

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile

from newsrec.accounts import keys
from newsrec.articles.corrections import notices_of
from newsrec.articles.search import index
from newsrec.models import ApiKey, AuditEntry, FeedSource, JobRun, Member, StoredRule, Upload
from newsrec.models.weekly import WeeklyRecipient
from newsrec.reports.groupings import GROUPINGS
from newsrec.storage import articles
from tests.web.desk.staff import Person, fields_of, number_of, words_of
from tests.web.desk.test_every_route import ROUTES

WHOLE_SITE = ("experiments/", "jobs/", "models/", "offline/", "settings/", "newsrec/jobrun/")
TEXT = "The harbour bridge was shut on Monday, after engineers found cracks in two of its piers. "
MORE_PAGES = [
    *(f"{page}?edition=south" for page in ("", "lists/", "articles/", "layout/", "reports/")),
    *(f"reports/{file}?by={by}" for by in GROUPINGS for file in ("", "csv/")),
    *(f"articles/?{asked}" for asked in ("q=bridge", "q={id}", "state=withdrawn", "kind=news")),
    *(f"articles/change/?do={do}&article={{article}}" for do in ("withdraw", "rule")),
    "articles/change/?do=expire&all",
    "weekly/?latest",
    "weekly/download/?latest",
    "rules/new/?article={article}",
    "why/?article={id}",
    "why/?article={id}&module=top&reader=reader-ann",
    "breaking/?article={id}",
    "layout/?1-name=a&1-list=related&1-limit=9&1-article_id={id}",
    "layout/?1-name=a&1-list=hot&1-limit=9&1-candidates={id}",
]


@pytest.fixture
def nan(site):
    return Person("nan", "admin", sees_readers=True, editions=["North"])


def title(site, boss, edition, word):
    """One of everything that an edition can have, each with the word in its name."""
    own = {"editions": [edition]}
    fields = own | {"category": f"{word} news", "publisher": f"{word} post", "story": "bridge"}
    note = {"correction": f"It is the {word} bridge."}
    site.publish(f"{word}-1", title=f"{word} bridge shut", body=TEXT * 5, **fields, **note)
    site.publish(f"{word}-2", title=f"{word} bridge opens", **fields)
    site.publish(f"{word}-3", title=f"{word} bridge falls", **fields)
    site.settle()
    variants = {"A-title": f"{word} bridge shuts", "B-title": f"No {word} bridge"}
    boss.post(f"articles/{number_of(f'{word}-1')}/headlines/new/", **variants)
    boss.changes("withdraw", f"{word}-3")
    boss.post("breaking/", article=f"{word}-2")
    boss.post("rules/new/", name=f"{word} lead", action="pin", articles=f"{word}-2", **own)
    layout = {"modules": [{"name": f"{word} top"}]}
    site.http.post(f"/readers/reader-ann/layout?edition={edition}", json=layout).raise_for_status()
    site.send(("reader-ann", f"{word}-1", "read"), ("reader-ann", f"{word}-2", "impression"))
    keys.create(f"{word} key", "server", **own)
    return {
        "id": f"{word}-1",
        "article": number_of(f"{word}-1"),
        "notice": notices_of(articles.get(f"{word}-1"))[0].key,
        "feed": FeedSource.objects.create(url=f"https://{word}.example/", failures=3, **own).pk,
        "rule": StoredRule.objects.get(name=f"{word} lead").pk,
        "recipient": WeeklyRecipient.objects.create(email=f"{word}@example.com", **own).pk,
        "key": ApiKey.objects.latest("pk").pk,
        "other": Person(f"{word}-editor", "editor", **own).user.pk,
        "entry": AuditEntry.objects.filter(subject=f"{word}-1").latest("pk").pk,
    }


def state_of(word):
    rows = (m.objects.filter(editions=["South"]) for m in (ApiKey, FeedSource, Member, StoredRule))
    versions = [articles.get(f"{word}-{n}")["version"] for n in (1, 2, 3)]
    return versions, [list(each.values()) for each in rows]


@pytest.mark.slow
def test_no_page_shows_or_changes_anything_of_another_edition(site, ada, nan, roll_up):
    ours, theirs = title(site, ada, "North", "polar"), title(site, ada, "South", "tropic")
    ada.post(f"articles/{ours['article']}/regroup/", bond="copy_of", other=theirs["id"])
    both = {"action": "pin", "articles": "tropic-2\npolar-1"}
    ada.post(f"rules/{ours['rule']}/edit/", **both, editions="North", version=1)
    ada.post("rules/new/", name="tropic for all", action="pin", articles="tropic-2")
    roll_up()
    assert "tropic" in ada.reads(f"articles/{ours['article']}/")
    file = {"content": b"id,title\ntropic-1,Ours\n", "timezone": "UTC", "encoding": "utf-8"}
    upload = Upload.objects.create(user=nan.user, name="a.csv", **file)
    shared = {"upload": upload.pk, "experiment": 1, "run": JobRun.objects.latest("pk").pk}
    shared["picture"] = "unknown"
    before, opened = state_of("tropic"), set()

    def check(answer, path):
        assert answer.status_code < 500, path
        text = answer.content.decode(errors="replace")  # as an xlsx file is no text
        text = text.replace("tropic-1", "") if "tropic-1" in path else text  # as typed
        assert "tropic" not in text.lower(), path
        assert not path.startswith(WHOLE_SITE) or answer.status_code in (403, 405), path

    for pattern in (*ROUTES, *MORE_PAGES):
        to_theirs, to_ours = (pattern.format(**named, **shared) for named in (theirs, ours))
        for path in {to_theirs, to_ours}:
            check(answer := nan.client.get(f"/desk/{path}", follow=True), path)
            opened |= {f"/desk/{path.partition('?')[0]}"} if answer.status_code == 200 else set()
        sent = {"articles": theirs["article"], "article": "tropic-1", "bond": "story"}
        check(nan.client.post(f"/desk/{to_theirs}", sent), to_theirs)
    check(nan.post("rules/new/", name="Mine", **both | {"articles": "polar-2"}, preview=""), "")
    check(nan.post(f"articles/{ours['article']}/regroup/", bond="story", other="tropic-2"), "")

    assert state_of("tropic") == before
    assert "another edition’s article" in words_of(nan.get(f"upload/{upload.pk}/"))
    menu = nan.get("").context["sidebar_navigation"]
    assert {item["link"] for group in menu for item in group["items"]} <= opened
    for page in ("", "lists/", "articles/", "feeds/", "rules/", "keys/", "people/", "layout/"):
        assert "polar" in nan.reads(page), page
    assert "added article polar-1" in nan.reads("newsrec/auditentry/")
    nan.post("rules/new/", name="Mine", action="bury", tags="gossip")
    nan.post(f"rules/{StoredRule.objects.get(name='Mine').pk}/delete/")
    assert "deleted rule Mine" in nan.reads("newsrec/auditentry/")


def test_what_a_bound_admin_makes_is_bound_and_never_wider(site, nan):
    forms = {
        "people/": {"username": "ned", "role": "admin"},
        "keys/": {"name": "cms", "role": "server"},
        "rules/new/": {"name": "Lead", "action": "boost", "tags": "storm"},
        "feeds/new/": {"url": "https://north.example/feed", "interval_minutes": 15},
        "articles/new/": {"id": "own", "title": "Own", "version": 0},
    }
    for path, fields in forms.items():
        refused = nan.post(path, **fields, editions="north\nSouth")
        assert "only your own editions: North" in words_of(refused), path
        nan.post(path, **fields)
    made = (model.objects.latest("pk") for model in (Member, ApiKey, StoredRule, FeedSource))
    assert [*(each.editions for each in made), articles.get("own")["editions"]] == [["North"]] * 5

    for name in ("nan", "ned"):
        nan.post(f"people/{User.objects.get(username=name).pk}/", role="admin", active="on")
    assert [member.editions for member in Member.objects.all()] == [["North"]] * 2


def test_an_article_of_every_edition_is_seen_but_not_changed(site, nan):
    site.stock(1, "wire")
    site.stock(1, "own", editions=["north"])
    site.stock(1, "advert", editions=["North"], kind="sponsored")
    offers = nan.get("breaking/").context["offers"]
    assert [offer.article.id for offer in offers if not offer.obstacle] == ["own000"]
    page = f"articles/{number_of('wire000')}/"
    assert "you can’t change it" in nan.reads(page)
    assert nan.get(f"{page}edit/").status_code == 403
    assert "Changed 1 article" in words_of(nan.changes("expire", "wire000", "own000"))
    nan.post(
        "upload/",
        file=SimpleUploadedFile("a.csv", b"id,title\nwire000,Ours\n"),
        timezone="UTC",
        encoding="utf-8",
    )
    nan.post(f"upload/{Upload.objects.get().pk}/")
    assert articles.get("wire000")["version"] == 1


def test_someone_unbound_chooses_an_edition_and_binds_people(site, ada, eve):
    site.stock(1, "n", editions=["North"], kind="live")
    site.stock(2, "s", editions=["South"])
    site.send(("ann", "n000", "read"), ("ann", "s000", "read"), ("bob", "s000", "read"))
    ada.changes("withdraw", "s001")
    site.settle()
    overview = ada.get("", edition="north").context
    assert [row.title for row, _ in overview["trending"]] == ["n000"]
    assert [row.title for row in overview["hot"]] == ["n000"]
    assert (ada.lists(edition="South"), ada.lists(kind="live")) == (["s001", "s000"], ["n000"])

    path = f"people/{eve.user.pk}/"
    assert "+ North + South" in ada.reads(path)
    ada.post(path, **fields_of(ada.get(path)) | {"active": "on", "editions": "North"})
    assert eve.lists() == ["n000"]


def test_a_large_editions_matches_leave_room_for_a_small_ones(site, nan, monkeypatch):
    monkeypatch.setattr(index, "MOST_FOUND", 2)
    site.stock(2, "n", title="Bridge shut", editions=["North"])
    site.stock(3, "s", title="Bridge opens", editions=["South"])
    nan.changes("withdraw", "n000")
    assert sorted(nan.lists(q="bridge")) == ["n000", "n001"]


def test_a_site_has_no_edition_to_choose_until_a_form_names_the_first(site, ada):
    site.stock(1)
    for page in ("", "lists/", "layout/"):
        assert "edition" not in ada.reads(page).lower(), page
    assert "edition" not in fields_of(ada.get("articles/"))
    for page in ("feeds/new/", "keys/", "people/"):
        assert "editions" in fields_of(ada.get(page)), page
    ada.post("feeds/new/", url="https://north.example/feed", interval_minutes=15, editions="North")
    assert "All North" in ada.reads("articles/")
    ada.changes("editions", "a000", value="South")
    site.publish("a000", title="Sent again")
    site.settle()
    assert (ada.lists(edition="north"), ada.lists(edition="south")) == ([], ["a000"])
