import pytest

from newsrec.web.crawlers import is_crawler


@pytest.mark.parametrize(
    ("user_agent", "expected"),
    [
        ("Mozilla/5.0 (compatible; bingbot/2.0)", True),
        ("Mozilla/5.0 (compatible; Baiduspider/2.0)", True),
        ("facebookexternalhit/1.1", True),
        ("Mediapartners-Google", True),
        ("Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0", False),
        ("Mozilla/5.0 (Linux; Android 11; CUBOT X50) Chrome/120.0.0.0 Mobile Safari/537.36", False),
        ("", False),
    ],
)
def test_crawlers_are_told_from_people(user_agent, expected):
    assert is_crawler(user_agent) is expected
