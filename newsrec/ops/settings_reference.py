"""Prints docs/settings.md, from the settings' own declarations."""

from datetime import time
from pathlib import Path

from newsrec.base.config import Config
from newsrec.base.offline_settings import OfflineSettings
from newsrec.base.variables import meanings_of, takes, types_of, variable
from newsrec_core.policy import Policy

_PAGE = """\
# Settings

<!-- `make docs` writes this page from the settings' declarations. -->

To change a setting, put it in `newsrec.env` in the [home](running.md#the-home), the folder with the
site's data, and restart newsrec. This file is for a site in Paris that runs behind a proxy:

```sh
# ~/.local/share/newsrec/newsrec.env
NEWSREC_TIME_ZONE=Europe/Paris
NEWSREC_PUBLIC_URL=https://example.com/recs
NEWSREC_TRUSTED_PROXIES=127.0.0.1,10.0.0.0/8
```

An environment variable of the same name overrides the file, and an option of `newsrec up`, such as
`--port`, overrides both. `NEWSREC_HOME` says where the file is, so set that in the environment.

An empty value stands for the default, except that it empties a list. A bad value, or an unknown
name in the file, stops newsrec with a message that names the variable.

## The installation

{installation}

## What is on a page

{policy}

## The SQL rule, ALS and e-mail highlights

{offline}
"""


def page() -> str:
    return _PAGE.format(
        installation=_table(Config), policy=_table(Policy), offline=_table(OfflineSettings)
    )


def _table(settings: type) -> str:
    rows = ["| Setting | Default | Takes | Meaning |", "|---|---|---|---|"]
    for name, hint in types_of(settings).items():
        default, meaning = _shown(getattr(settings(), name)), meanings_of(settings)[name]
        rows.append(f"| `{variable(name)}` | {default} | {takes(hint)} | {meaning} |")
    return "\n".join(rows)


def _shown(value: object) -> str:
    match value:
        case "" | ():
            return "empty"
        case Path():
            return "`newsrec` in your data folder"
        case bool():
            return f"`{str(value).lower()}`"
        case time():
            return f"`{value:%H:%M}`"
        case tuple():
            return f"`{','.join(map(str, value))}`"
        case _:
            return f"`{value}`"


if __name__ == "__main__":
    print(page(), end="")
