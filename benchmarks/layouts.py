"""What a layout costs a web process, beside a call for each of its modules. It needs `wrk`.

python -m benchmarks.layouts DATA [--home FOLDER] [--readers 2000] [--rounds 5] [--seconds 5]

The two ways take turns, under the load of benchmarks.pages. No list gives the latest articles by
itself, so the home page here has only modules that do have a route of their own.
"""

from collections import Counter
from itertools import chain
from statistics import median
from urllib.parse import urlencode

import polars as pl

from benchmarks import load, loaded
from benchmarks.load import Request
from benchmarks.site import show
from benchmarks.ways_in import HOME_PAGE, WaysIn


def home_page(sections: list[str]) -> list[dict]:
    below = ({"name": s, "list": "recommended", "limit": 4, "category": s} for s in sections)
    return [*HOME_PAGE, *below]


def separate_calls(modules: list[dict], ways_in: WaysIn) -> list[Request]:
    by_module = []
    for module in modules:
        options = {name: value for name, value in module.items() if name not in ("name", "list")}
        by_module.append(ways_in.pages(f"{module['list']}?{urlencode(options)}"))
    return list(chain(*zip(*by_module, strict=True)))


def main() -> None:
    parser = loaded.parser(__doc__)
    parser.add_argument("--readers", type=int, default=2000)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=int, default=5)
    options = parser.parse_args()
    articles = pl.read_parquet(options.data / "articles.parquet", columns=["id", "category"])
    section_of = dict(articles.cast(pl.String).iter_rows())
    with loaded.running(options) as site:
        ways_in = WaysIn(site, options.readers)
        most_read = Counter(section_of[str(id)] for id in site.articles).most_common(3)
        modules = home_page([section for section, _ in most_read])

        def rate(requests: list[Request]) -> float:
            return load.wrk(site.running.url, requests, options.seconds).rate

        for some in (modules[:1], modules[:3], modules):
            whole, parts = ways_in.pages("layout", {"modules": some}), separate_calls(some, ways_in)
            rounds = [(rate(whole), rate(parts) / len(some)) for _ in range(options.rounds)]
            layouts, separate = map(median, zip(*rounds, strict=True))
            costs = load.spread([apart / together for together, apart in rounds])
            rates = f"{layouts:,.0f} home pages a second, against {separate:,.0f}"
            show(f"{len(some)} modules", f"{rates}; cost {costs}")


if __name__ == "__main__":
    main()
