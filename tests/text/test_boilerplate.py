import pytest

from newsrec.text.language.passages import passage_hash
from tests.text.briefs import Briefs
from tests.text.prose import prose

FOOTER = (
    "Maren Okafor writes for the Courier from its riverside bureau. Subscribers unlock unlimited "
    "crosswords, podcasts and newsletters on every device! Cancel whenever you wish.\n\n"
    "Copyright Courier Media Group, reproduction forbidden without written permission"
)
FIRST = [
    ("Orchard loses apple crop", "Frost killed the blossom in the orchard, growers said."),
    ("Tram depot delayed", "Engineers found a cracked foundation under the tram depot."),
]
SECOND = [
    ("Cider makers short of apples", "After the frost, growers have little fruit to sell."),
    ("Council questions tram engineers", "Councillors asked why the foundation failed."),
]


def with_footer(texts):
    return [(title, f"{body} {FOOTER}") for title, body in texts]


@pytest.mark.parametrize("batch", [1, 4])
@pytest.mark.parametrize("others", [0, 30])
def test_a_footer_longer_than_the_text_relates_nothing_from_two_articles_on(batch, others):
    briefs = Briefs([("", prose(seed)) for seed in range(others)], language="en")
    for start in range(0, 4, batch):
        briefs.add((with_footer(FIRST) + SECOND)[start : start + batch], language="en")
    assert [briefs.nearest(others + n) - others for n in (1, 2, 3, 4)] == [3, 4, 1, 2]
    assert briefs.cosine(others + 1, others + 2) < 0.01


@pytest.mark.parametrize("count", [2, 7])
def test_a_paywalls_notice_gives_no_keywords(count):
    titles = ["Otters return", "Mayor resigns", *(f"Road{n} closes{n}" for n in range(count - 2))]
    briefs = Briefs([(title, FOOTER) for title in titles], batch=1)
    assert set(briefs.keywords(1)) == {"Otters", "return"}
    assert briefs.cosine(1, 2) == 0


def test_a_notice_in_a_script_without_spaces_is_found_too():
    notice = "この記事は有料会員限定です。登録すると残り{}文字をお読みいただけます。".format
    texts = [("台風で欠航", f"強風が続いた。{notice(850)}"), ("株価急落", f"円高。{notice(1204)}")]
    assert len(Briefs(texts).index.boilerplate(1)) == 2


def test_a_figure_leaves_a_passage_the_same_and_the_digits_of_a_word_dont():
    assert passage_hash("Read on for 2 more.") == passage_hash("Read on for 1,200 more.")
    assert passage_hash("Delays on the M25.") != passage_hash("Delays on the M62.")


def test_a_footer_that_differs_by_its_byline_relates_nothing():
    footer = "{} covers the valley for the Courier, and welcomes tips at {}@courier.example."
    bylines = [footer.format("Ada Finch", "ada"), footer.format("Tom Reed", "reed")]
    texts = [(title, f"{body} {end}") for (title, body), end in zip(FIRST, bylines, strict=True)]
    briefs = Briefs(texts, language="en")
    assert briefs.cosine(1, 2) < 0.01
    assert not {"Ada", "Finch", "Courier"}.intersection(briefs.keywords(1))


def test_a_quotation_on_the_subject_still_relates_the_pieces_that_share_it():
    quote = '"We will rebuild the Alder bridge before the harvest," the mayor promised.'
    pieces = [
        ("Flood takes Alder bridge", "The mayor saw it fall."),
        ("Farmers fear for harvest", "They want the mayor to rebuild."),
    ]
    quoting = Briefs(with_footer([(title, f"{body} {quote}") for title, body in pieces]) + FIRST)
    assert quoting.cosine(1, 2) > Briefs(pieces + FIRST).cosine(1, 2) + 0.3
    assert "Courier" not in quoting.keywords(1)


def test_an_article_does_not_make_boilerplate_of_its_own_earlier_version():
    briefs = Briefs(with_footer(FIRST))
    briefs.index.remove([2])
    assert not len(briefs.index.boilerplate(1))
