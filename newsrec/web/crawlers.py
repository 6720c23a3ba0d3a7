"""Tells known crawlers from people, by what they call themselves."""

import re

# Headless browsers and HTTP libraries aren't here: they are also how a site is tested.
_CRAWLER = re.compile(
    r"""
    (?<!cu)bot\b                # Googlebot, bingbot, GPTBot; but Cubot makes phones
    | crawl | spider | scrap(?:er|y) | slurp | archiver | fetcher
    | https?://                 # a page about itself, which no browser gives
    | facebookexternalhit | meta-external | whatsapp/ | embedly | preview
    | google(?:other|-inspectiontool|-read-aloud) | -google\b | lighthouse
    | (?:chatgpt|claude|perplexity)-user | pingdom
    """,
    re.IGNORECASE | re.VERBOSE,
)


def is_crawler(user_agent: str) -> bool:
    return _CRAWLER.search(user_agent) is not None
