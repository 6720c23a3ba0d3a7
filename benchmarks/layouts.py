"""What a layout costs a web process, beside a call for each of its modules. It needs `wrk`.

python -m benchmarks.layouts DATA [--home FOLDER] [--readers 2000] [--rounds 5] [--seconds 5]

The two ways take turns, under the load of benchmarks.pages. No list gives the latest articles by
itself, so the home page here has only modules that do have a route of their own.
"""

import json
import tempfile
from collections import Counter
from pathlib import Path
from statistics import median
from urllib.parse import quote, urlencode

import polars as pl

from benchmarks import loaded
from benchmarks.pages import wrk
from benchmarks.site import show

_SCRIPT = """
local asked, last = {}, 0
function init(given)
  wrk.headers.Authorization = "Bearer " .. given[1]
  wrk.headers["Content-Type"] = "application/json"
  for id in io.lines(given[2]) do
    local reader = "/api/v1/readers/" .. id
    %s
  end
end
function request() last = last + 1 return asked[(last - 1) %% #asked + 1] end
"""
_ASK = 'table.insert(asked, wrk.format("{}", reader .. "/{}", nil, {}))'


def home_page(sections: list[str]) -> list[dict]:
    return [
        {"name": "lead", "list": "recommended", "limit": 4},
        {"name": "for you", "list": "recommended", "limit": 8},
        {"name": "most read", "list": "hot", "limit": 6},
        *({"name": each, "list": "recommended", "limit": 4, "category": each} for each in sections),
    ]


def as_a_layout(modules: list[dict]) -> str:
    return _SCRIPT % _ASK.format("POST", "layout", f"[==[{json.dumps({'modules': modules})}]==]")


def as_separate_calls(modules: list[dict]) -> str:
    calls = []
    for module in modules:
        options = {name: value for name, value in module.items() if name not in ("name", "list")}
        calls.append(_ASK.format("GET", f"{module['list']}?{urlencode(options)}", "nil"))
    return _SCRIPT % "\n".join(calls)


def main() -> None:
    parser = loaded.parser(__doc__)
    parser.add_argument("--readers", type=int, default=2000)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=int, default=5)
    options = parser.parse_args()
    articles = pl.read_parquet(options.data / "articles.parquet", columns=["id", "category"])
    section_of = dict(articles.cast(pl.String).iter_rows())
    with loaded.running(options) as site, tempfile.TemporaryDirectory() as folder:
        readers, script = Path(folder, "readers.txt"), Path(folder, "load.lua")
        readers.write_text("".join(f"{quote(id, '')}\n" for id in site.readers[: options.readers]))
        most_read = Counter(section_of[str(id)] for id in site.articles).most_common(3)
        modules = home_page([section for section, _ in most_read])

        def rate(load: str) -> float:
            script.write_text(load)
            return wrk(site.running.url, script, site.key, readers, options.seconds).rate

        for some in (modules[:1], modules[:3], modules):
            rounds = [
                (rate(as_a_layout(some)), rate(as_separate_calls(some)) / len(some))
                for _ in range(options.rounds)
            ]
            layouts, separate = map(median, zip(*rounds, strict=True))
            costs = [apart / together for together, apart in rounds]
            show(
                f"{len(some)} modules",
                f"{layouts:,.0f} home pages a second, against {separate:,.0f}; "
                f"cost {median(costs):.2f}× ({min(costs):.2f} to {max(costs):.2f})",
            )


if __name__ == "__main__":
    main()
