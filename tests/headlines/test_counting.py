from newsrec.pages import events
from newsrec_core.time import HOUR, MINUTE


def test_a_reader_counts_once_however_often_they_are_reported(site, newsroom):
    newsroom.start()
    newsroom.set_shares(0, 1)
    pages = [site.page("ann") for _ in range(2)]
    about = {"reader_id": "ann", "article_id": "bridge", "request_id": pages[1]["request_id"]}
    site.send(about | {"type": "impression"}, about | {"type": "read", "dwell_seconds": 4})
    assert newsroom.figures("lasting_reads") == [0, 0]
    for _ in range(2):
        site.send(about | {"type": "impression"}, about | {"type": "read", "dwell_seconds": 30})
        bold = newsroom.result()["variants"][1]
        assert (bold["showings"], bold["reads"], bold["lasting_reads"]) == (1, 1, 1)


def test_a_read_that_names_no_page_does_not_count(site, newsroom):
    newsroom.start()
    [about] = newsroom.show("bold", 1, 0)
    site.send((about["reader_id"], "bridge", "read"), ("stranger", "bridge", "read"))
    assert newsroom.figures("reads") == [0, 0]


def test_a_site_that_sends_only_bare_reads_gets_a_leader(newsroom):
    newsroom.start()
    newsroom.show("plain", 200, 10, seen=False)
    newsroom.show("bold", 200, 40, seen=False)
    assert newsroom.figures("showings") == [200, 200]
    assert newsroom.figures("share")[1] > 0.9


def test_what_was_served_but_not_seen_is_no_showing_where_impressions_are_sent(newsroom):
    newsroom.start()
    newsroom.show("plain", 50, 5)
    newsroom.show("plain", 100, 0, seen=False)
    assert newsroom.figures("showings") == [50, 0]


def test_bait_loses_once_the_dwell_times_come(site, newsroom, pass_time):
    newsroom.start()
    plain, bold = newsroom.show("plain", 300, 40)[:40], newsroom.show("bold", 300, 120)[:120]
    assert newsroom.result()["leader"] == "bold"

    site.send(*(each | {"type": "read", "dwell_seconds": 3} for each in plain + bold))
    site.send(*(each | {"type": "read", "dwell_seconds": 60} for each in plain[:36] + bold[:10]))
    pass_time(MINUTE)
    assert newsroom.figures("lasting_reads") == [36, 10]
    assert newsroom.result()["winner"] is None
    assert newsroom.figures("share")[0] > 0.9


def test_bait_loses_where_only_the_reads_that_last_are_timed(newsroom):
    newsroom.start()
    newsroom.show("plain", 300, 36, dwell=15)
    newsroom.show("bold", 150, 10, dwell=15)
    newsroom.show("bold", 150, 110)
    assert newsroom.figures("lasting_reads") == [36, 10]


def test_reads_that_are_still_going_on_beat_bounces(newsroom):
    newsroom.start()
    newsroom.show("plain", 300, 40)
    newsroom.show("bold", 300, 120, dwell=3)
    assert newsroom.figures("lasting_reads") == [40, 0]


def test_bounces_on_one_surface_tell_against_bait_on_another(newsroom):
    newsroom.start()
    newsroom.show("plain", 100, 15, dwell=60, surface="app")
    newsroom.show("bold", 100, 30, dwell=2, surface="app")
    newsroom.show("plain", 300, 45, surface="home")
    newsroom.show("bold", 300, 90, surface="home")
    assert newsroom.result()["leader"] == "plain"


def test_a_variant_gains_nothing_by_standing_higher(newsroom):
    newsroom.start()
    newsroom.show("plain", 400, 80, position=1)
    newsroom.show("plain", 100, 4, position=9)
    newsroom.show("bold", 100, 30, position=1)
    newsroom.show("bold", 400, 24, position=9)
    assert newsroom.figures("reads") == [84, 54]
    assert newsroom.result()["leader"] == "bold"


def test_a_variant_gains_nothing_by_its_surface(newsroom):
    newsroom.start()
    newsroom.show("plain", 400, 80, surface="top")
    newsroom.show("plain", 100, 2, surface="foot")
    newsroom.show("bold", 100, 30, surface="top")
    newsroom.show("bold", 400, 12, surface="foot")
    assert newsroom.result()["leader"] == "bold"


def test_a_variant_gains_nothing_by_being_shown_while_the_news_was_fresh(newsroom, pass_time):
    newsroom.start()
    newsroom.show("plain", 400, 80)
    newsroom.show("bold", 100, 30)
    pass_time(12 * HOUR)
    newsroom.show("plain", 100, 4)
    newsroom.show("bold", 400, 24)
    assert newsroom.result()["leader"] == "bold"


def test_one_networks_say_is_bounded(newsroom, configure):
    configure(network_readers=3)
    newsroom.start()
    for each in newsroom.show("bold", 30, 0):
        events.record_from_browser([each | {"type": "read"}], "192.0.2.7")
    assert newsroom.figures("reads") == [0, 3]
