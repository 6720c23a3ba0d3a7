import os
from importlib.util import find_spec

import numpy as np
import pytest

from newsrec.base import config
from newsrec.base.errors import UserError
from newsrec.text.embedding_index import EmbeddingIndex
from newsrec.text.embeddings import MINILM, MULTILINGUAL
from tests.related.newsroom import related, take_turn
from tests.related.test_related_command import related as related_from_files

# No two share a word.
TITLES = {
    "cars": "Carmaker recalls faulty vehicles",
    "doctors": "Physicians warn about influenza",
    "autos": "Automobile brakes found defective",
    "flu": "Hospitals fill as flu spreads",
    "goal": "Forward scores late winner",
}

needs_the_extra = pytest.mark.skipif(
    not find_spec("fastembed") and os.environ.get("CI") != "true",
    reason="The embeddings extra isn't installed",
)


@needs_the_extra
def test_the_job_relates_articles_that_share_only_their_meaning(site, configure):
    configure(embedding_model=MINILM)
    for id, title in TITLES.items():
        site.publish(id, title=title)
        take_turn(site)
    assert [related(site, id)[0] for id in ("cars", "flu")] == ["autos", "doctors"]


@pytest.mark.slow
@needs_the_extra
def test_the_command_does_too_but_only_with_the_setting(tmp_path, configure):
    articles = "id,title\n" + "".join(f"{id},{title}\n" for id, title in TITLES.items())
    assert related_from_files(tmp_path, articles=articles)["cars"][0] == "doctors"
    configure(embedding_model=MINILM)
    assert related_from_files(tmp_path, articles=articles)["cars"][0] == "autos"


@pytest.mark.slow
@needs_the_extra
def test_the_multilingual_model_relates_articles_across_scripts(tmp_path, configure):
    configure(embedding_model=MULTILINGUAL)
    titles = {
        "cars": "Carmaker recalls faulty vehicles",
        "flu": "Грипп заполняет больницы",
        "goal": "El delantero marca el gol de la victoria",
        "cars2": "自動車メーカーが欠陥車を回収",
        "flu2": "독감 환자로 병원이 붐빈다",
        "goal2": "المهاجم يسجل هدف الفوز",
    }
    articles = "id,title\n" + "".join(f"{id},{title}\n" for id, title in titles.items())
    lists = related_from_files(tmp_path, articles=articles)
    assert [lists[id][0] for id in ("cars", "flu", "goal")] == ["cars2", "flu2", "goal2"]


def test_a_passage_that_two_articles_share_is_left_out_of_both_embeddings():
    index, (otters, mayor, notice), shared = EmbeddingIndex(), np.eye(3), 77
    index.add({1: {None: otters, shared: notice}})
    assert index.add({2: {None: mayor, shared: notice}}) == {1, 2}
    index.add({3: {None: otters}})
    assert index.mixed(1, {2: 0.0}) == {3: pytest.approx(0.5), 2: 0}


@needs_the_extra
def test_an_unknown_model_is_named(tmp_path, configure):
    configure(embedding_model="nobody/nothing")
    with pytest.raises(UserError, match="Can't load the embedding model nobody/nothing"):
        related_from_files(tmp_path, articles="id,title\na,Some words\n")


def test_the_setting_without_the_extra_says_what_to_install(monkeypatch):
    monkeypatch.setattr(config, "find_spec", lambda name: None)
    with pytest.raises(UserError, match=r"needs fastembed.*\[embeddings\]"):
        config.Config(embedding_model=MINILM)
