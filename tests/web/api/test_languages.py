"""The languages that a reader chooses, and the language of what the API words."""

import pytest

from newsrec.articles import backlog, publishing, upgrades
from newsrec.storage import articles, reader_states
from tests.social.people import follow

ARABIC = "فاز المنتخب في المباراة النهائية مساء أمس"
SPANISH = (
    "El ayuntamiento aprobó ayer los presupuestos del próximo año, que incluyen más dinero para "
    "las escuelas y los hospitales de la ciudad."
)


@pytest.mark.parametrize(
    ("asked", "chosen", "language", "reason"),
    [
        ("", None, "en", "Editor's pick"),
        ("de-AT, en;q=0.5", ["es"], "de", "Empfehlung der Redaktion"),
        ("it, fr;q=0.4, ar;q=0.8", None, "ar", "اختيار المحرر"),
        ("it, de;q=0", ["nl", "pt-BR"], "pt", "Escolha da redação"),
        ("*", ["zh-CN"], "zh-hans", "编辑推荐"),
        (";;q=", ["nl"], "en", "Editor's pick"),
    ],
)
def test_reasons_are_in_the_language_asked_in_or_else_chosen(site, asked, chosen, language, reason):
    site.http.put("/rules/top", json={"action": "pin", "articles": ["a000"]}).raise_for_status()
    site.stock(1)
    site.profile("ann", languages=chosen)
    headers = {"Accept-Language": asked, "Idempotency-Key": "once"}
    modules = {"modules": [{"name": "top", "list": "hot"}]}
    layout = site.http.post("/readers/ann/layout", json=modules, headers=headers)
    paths = ("hot?peek=true", "recommended", "recommended")
    pages = [site.http.get(f"/readers/ann/{path}", headers=headers) for path in paths]
    lists = [*layout.json()["modules"], *(page.json() for page in pages)]
    assert [each["items"][0]["reason"] for each in lists] == [reason] * 4
    for answer in (layout, *pages):
        assert answer.headers["Content-Language"] == language
        assert "Accept-Language" in answer.headers["Vary"]


def test_a_suggested_account_has_its_reason_in_the_readers_language_and_errors_stay_english(site):
    follow(site, "ann>bo", "bo>cy")
    site.profile("ann", languages=["fr"])
    assert site.page("ann", "who-to-follow")["items"][0]["reason"].startswith("Suivi par Lecteur")
    refused = site.http.put("/readers/ann/highlights", json={"email": "no"})
    assert "Enter a valid email address" in refused.text


def test_chosen_languages_choose_articles_and_outlast_redis_a_merge_and_a_file(site, tmp_path):
    spanish, _ = site.stock(3, "es", language="es-MX"), site.stock(9, "en", language="en")

    def first_three(reader):
        return sorted(site.ids(reader, limit=3, peek="true"))

    site.profile("guest", languages=["es-ES", "nl"])
    assert first_three("guest") == spanish
    site.http.post("/readers/ann/merge", json={"from": "guest"}).raise_for_status()
    reader_states.delete("ann")
    assert first_three("ann") == spanish
    site.run("export", "readers", "--out", tmp_path / "readers.csv")
    site.profile("ann", age=30)
    assert site.get("/readers/ann")["languages"] is None
    site.run("import", "readers", tmp_path / "readers.csv")
    assert (site.get("/readers/ann")["languages"], first_three("ann")) == (["es-ES", "nl"], spanish)
    refused = site.http.put("/readers/ann", json={"languages": ["Spanish"]})
    assert (refused.status_code, "such as es or pt-BR" in refused.text) == (400, True)


def test_an_article_that_states_no_language_is_in_the_one_that_its_text_surely_is(site):
    def languages():
        return {each.id: each.written_in for each in articles.catalogue().articles.values()}

    site.publish("arabic", title=ARABIC)
    site.publish("short", title="Fiat ve un futuro en Europa")
    site.publish("stated", body=SPANISH, language="ca")
    publishing.published([{"id": "archived", "title": "Cuentas", "body": SPANISH}], among=10**6)
    backlog.settle_after_import()
    expected = {"arabic": "ar", "short": "", "stated": "ca", "archived": "es"}
    assert languages() == expected
    articles.collection().update_many({}, {"$unset": {"written_in": ""}})
    upgrades.upgrade(4)
    assert languages() == expected
    site.publish("arabic", title="Final")
    assert articles.main_languages() == {"ca", "es"}
