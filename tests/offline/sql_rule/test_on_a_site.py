import json

import pytest

from newsrec.base.errors import UserError
from newsrec.offline.jobs import SQL_RULE

ARTICLES = """id,title,category,publisher,score,keywords
top,Top,City,Post,80,
half,Half,City,Post,40,ferry
other,Other,City,Mail,60,
nil,Nil,Sport,Post,0,
far,Far,World,Post,5,
"""
RELEVANCES = """reader_id,kind,value,relevance
ann,category,city,1
ann,category,SPORT,0.5
ann,category,World,0
ann,publisher,Post,0.6
bob,category,City,1
bob,publisher,Post,0.6
bob,keyword,Ferry,0.5
"""


@pytest.fixture
def load(site, tmp_path):
    def run(kind, text):
        (path := tmp_path / f"{kind}.csv").write_text(text)
        return json.loads(site.run("import", kind, path, "--json"))

    run("articles", ARTICLES)
    run("relevances", RELEVANCES)
    site.settle()
    return run


@pytest.fixture
def exported(site, load, tmp_path):
    def run():
        site.run("export", "recommendations", "--by", "rules", "--out", tmp_path / "out.json")
        rows = json.loads((tmp_path / "out.json").read_text())
        return {r["reader_id"]: dict(zip(r["article_ids"], r["scores"], strict=True)) for r in rows}

    return run


def suggested(site, reader):
    return site.get(f"/readers/{reader}/suggested", by="rules")["items"]


def test_a_score_is_the_base_times_the_mean_relevance_and_any_keywords_bonus(exported):
    assert exported() == {
        "ann": {"top": 800, "half": 400, "nil": 0},
        "bob": {"top": 800, "half": 450},
    }


def test_what_was_read_seen_served_or_withdrawn_is_dropped(site, exported):
    site.send(("ann", "top", "read"), ("ann", "half", "impression"))
    assert site.ids("bob", exclude="top,other,nil,far") == ["half"]
    assert exported() == {"ann": {"nil": 0}, "bob": {"top": 800}}
    site.http.delete("/articles/nil")
    assert exported()["ann"] == {}


def test_a_muted_authors_articles_are_dropped(site, exported):
    site.publish("top", category="City", publisher="Post", score=80, author="Kim Lee")
    site.http.put("/readers/bob/mutes/author:Kim Lee").raise_for_status()
    assert [id for id, picks in exported().items() if "top" in picks] == ["ann"]


def test_without_scores_or_relevances_hot_values_and_acts_stand_in(site, exported):
    for name in ("seen", "liked", "read"):
        site.publish(name, category="Food", publisher="Cook")
    site.send(("cat", "seen", "read"), ("dan", "liked", "like"), ("dan", "read", "read"))
    site.settle()
    assert exported()["cat"] == pytest.approx({"liked": 1000, "read": 1000 / 6}, rel=1e-3)


def test_importing_relevances_again_changes_only_what_differs(load):
    again = load("relevances", RELEVANCES.replace("Ferry,0.5", "ferry,0.7") + "cat,keyword,x,1\n")
    assert again == {"added": 1, "updated": 1, "unchanged": 6, "rejected": 0}
    with pytest.raises(UserError, match="rejected"):
        load("relevances", "reader_id,kind,value,relevance\nann,category,City,1.5\n")


@pytest.mark.slow
def test_the_job_stores_lists_with_their_parts_and_a_broken_rule_leaves_them(
    site, load, configure, tmp_path
):
    assert SQL_RULE.run().outcome == "2 of 2 readers have a list"
    before = suggested(site, "bob")
    parts = {"base": 500, "category_relevance": 1, "publisher_relevance": 0.6, "keyword_bonus": 50}
    assert [(item["id"], item["score"]) for item in before] == [("top", 800), ("half", 450)]
    assert before[1]["parts"] == parts

    (rule := tmp_path / "mine.sql").write_text("SELECT nothing")
    configure(rule_file=rule)
    assert "mine.sql failed" in SQL_RULE.run().outcome
    assert suggested(site, "bob") == before

    rule.write_text("SELECT 'bob' AS reader_id, article, -score AS score FROM articles")
    assert site.run("sql_rule", "check", "--reader", "bob").splitlines()[1].startswith("bob\tnil\t")
    assert suggested(site, "bob") == before
    SQL_RULE.run()
    assert suggested(site, "bob")[0]["id"] == "nil"


def test_it_is_a_recall_source_once_turned_on(site, load, configure):
    def sources():
        found = site.get("/readers/bob/why/half")["sources"]
        return {each["source"] for each in found}

    SQL_RULE.run()
    assert "sql_rule" not in sources()
    configure(extra_sources="sql_rule")
    assert "sql_rule" in sources()
