import pytest

from newsrec.web.user_agents import is_crawler

WEBKIT = "AppleWebKit/537.36 (KHTML, like Gecko)"
CHROME = f"{WEBKIT} Chrome/131.0.0.0 Mobile Safari/537.36"
IPHONE = f"Mozilla/5.0 (iPhone; CPU iPhone OS 18_1 like Mac OS X) {WEBKIT}"


@pytest.mark.parametrize(
    "user_agent",
    [
        "Mozilla/5.0 (compatible; bingbot/2.0)",
        "Mozilla/5.0 (compatible; Baiduspider/2.0)",
        "facebookexternalhit/1.1",
        "Mediapartners-Google",
        "anthropic-ai",
        "Uptime-Kuma/1.23",
        "Viber",
        "Scrapy/2.11",
        "Sogou web spider/4.0",
        "UnlistedBot/1.0",
        "Mozilla/4.5 (compatible; HTTrack 3.0x; Windows 98)",  # listed as an HTTP library
        "Mozilla/5.0 (KHTML, like Gecko; compatible; Google-Agent)",  # and as browser automation
        f"Mozilla/5.0 (Linux; Android 11) {CHROME} Chrome-Lighthouse",
        f"{IPHONE} Hotjar Version/11.0 Mobile/15E148 Safari/604.1",
    ],
)
def test_a_crawler_is_known_by_the_list_or_by_its_own_word(user_agent):
    assert is_crawler(user_agent)


@pytest.mark.parametrize(
    "user_agent",
    [
        "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0",
        "Mozilla/5.0 (compatible; MSIE 10.0; Windows NT 6.2; Trident/6.0)",
        f"Mozilla/5.0 (Linux; Android 11; CUBOT X50) {CHROME}",
        f"Mozilla/5.0 (Linux; Android 11; ViewSonic IFP6550) {CHROME}",
        f"Mozilla/5.0 (Linux; Android 15; CPH2557 Build/AP3A.240617.008) {CHROME}",
        f"Mozilla/5.0 (Linux; Android 12) {CHROME} SogouMobileBrowser/5.28.12",
        f"Mozilla/5.0 (Linux; Android 14; Pixel 8; wv) {CHROME} MetaIAB Facebook",
        f"Mozilla/5.0 (Linux; Android 14; Pixel 8; wv) {CHROME} Viber/22.5",
        f"{IPHONE} Mobile/15E148 Tumblr/37.1",
    ],
)
def test_a_persons_browser_is_no_crawler_even_inside_an_app(user_agent):
    assert not is_crawler(user_agent)


@pytest.mark.parametrize(
    "user_agent",
    [
        f"Mozilla/5.0 (X11; Linux x86_64) {WEBKIT} HeadlessChrome/131.0.0.0 Safari/537.36",
        "curl/8.5.0",
        "python-httpx/0.28.1",
        "",  # as wrk sends
    ],
)
def test_what_a_site_is_tested_with_is_no_crawler(user_agent):
    assert not is_crawler(user_agent)
