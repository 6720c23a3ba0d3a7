"""Pages a second in greenlets, beside the same site answering from threads. It needs `wrk`.

python -m benchmarks.greenlets DATA [--home FOLDER] [--threads 1 4] [--rounds 5] [--seconds 4]
"""

from contextlib import AbstractContextManager, ExitStack
from statistics import median

from benchmarks import load, loaded
from benchmarks.site import show
from benchmarks.ways_in import WaysIn


def threaded(threads: int, site: loaded.Loaded) -> AbstractContextManager[str]:
    """Serves the same site from a second process that has no greenlets, and gives its address."""
    environment = site.installation.environment | {"THREADS": str(threads)}
    options = ("--interface=asginl", "--no-ws", "--http=1")
    return load.served("benchmarks.threaded_site:app", options, environment, "/readyz")


def main() -> None:
    parser = loaded.parser(__doc__)
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 4])
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=int, default=4)
    options = parser.parse_args()
    with loaded.running(options) as site, ExitStack() as stack:
        urls = {"greenlets": site.running.url}
        urls |= {f"threads: {n}": stack.enter_context(threaded(n, site)) for n in options.threads}
        for route in ("recommended", "hot"):
            requests = WaysIn(site, 2000).pages(route)
            rounds = [
                {name: load.wrk(url, requests, options.seconds).rate for name, url in urls.items()}
                for _ in range(options.rounds)
            ]
            for name in urls:
                show(f"{route}, {name}", f"{median(each[name] for each in rounds):,.0f} a second")


if __name__ == "__main__":
    main()
