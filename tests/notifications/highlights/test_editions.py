"""Highlights keep to the editions that their reader subscribed through."""

from django.test import Client

from newsrec.articles import publishing
from tests.articles.titles import bound_to


def test_a_mail_has_the_editions_whose_keys_subscribed_its_address(site, inbox, morning):
    names = {"food1": "North", "food2": "South"}
    publishing.publish(
        [{"id": f"food{n}", "editions": [names.get(f"food{n}", "East")]} for n in range(8)]
    )
    for name in names.values():
        bound_to(site, name).http.put("/readers/ann/highlights", json={"email": "a@example.com"})
    assert Client().post(inbox.links()[0]).status_code == 200
    inbox.clear()
    assert (morning(), sorted(inbox.titles())) == ("1 sent", list(names))
