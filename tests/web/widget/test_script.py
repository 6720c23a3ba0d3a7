"""How the script is served."""

ADDRESS = "/widget.js"


def test_it_is_under_seven_kilobytes_as_sent_and_needs_no_key(site):
    del site.http.headers["Authorization"]
    answer = site.http.get(ADDRESS).raise_for_status()
    assert answer.headers["Content-Encoding"] == "gzip"
    assert 1000 < answer.num_bytes_downloaded < 7000
    assert len(answer.content) < 15_000


def test_a_browser_may_keep_it(site):
    headers = site.http.get(ADDRESS).headers
    assert "stale-while-revalidate" in headers["Cache-Control"]
    assert site.http.get(ADDRESS, headers={"If-None-Match": headers["ETag"]}).status_code == 304
