"""A row that an import leaves out for a later one is counted as that, and not as unchanged."""

import pytest

ITEM = "<item><guid>one</guid><title>One</title><description>{}</description></item>"
FILES = {
    "articles": "id,title\na,First\na,Second\n",
    "readers": "id,age\nann,30\nann,40\n",
    "follows": "reader_id,followed_id,action\nann,bob,unfollow\nann,bob,follow\n",
    "feed": f"<rss><channel>{ITEM.format('New')}{ITEM.format('Old')}</channel></rss>",
}


@pytest.mark.parametrize("kind", FILES)
def test_the_counts_say_that_a_row_was_left_out(site, tmp_path, kind):
    (path := tmp_path / ("a.xml" if kind == "feed" else "a.csv")).write_text(FILES[kind])
    counts = site.run("import", kind, path).strip()
    assert counts == "1 added, 0 updated, 0 unchanged, 0 rejected, 1 superseded"
