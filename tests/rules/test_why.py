"""Each stage's answer to why an article isn't showing, with no store."""

from newsrec.rules.why import explain
from newsrec_core.policy import Policy
from newsrec_core.query import Query
from tests.ranking.scenes import NOW
from tests.rules.test_steering import STRANGER, rule, slate, town


def why(article, snapshot, limit=4, **settings):
    return explain(article, Query(STRANGER, NOW, limit=limit), snapshot, Policy(**settings))


def test_an_outscored_article_is_set_against_the_last_that_got_in():
    found = why(12, town(), fresh_share=0, longest_run=0)
    assert (found.stage, found.cause) == ("rank", "outscored")
    assert found.rival.article == found.slate.articles[-1]
    assert found.score < found.rival.score
    assert {"hot", "trending"} <= {each.source for each in found.sources}


def test_one_that_scored_enough_is_told_what_it_gave_way_to():
    first, second, *_ = slate(town()).articles

    def reason(**facts):
        found = why(second, town(**facts), limit=2, fresh_share=0, longest_run=1)
        assert found.stage == "rerank"
        return found.reason

    alike = (first, second)
    assert "no more than 1 of a section" in reason(category=lambda n: f"C{n * (n not in alike)}")
    assert f"its story is on the page: {first}" in reason(story=lambda n: first * (n in alike))


def test_rules_are_named_when_they_are_the_cause():
    assert "“bury”" in why(1, town(), rules=(rule("bury", 1, factor=0),)).reason
    assert why(1, town(), rules=(rule("pin", 21, 22, 23, 24),)).cause == "no room"
