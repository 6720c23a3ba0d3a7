"""The introduction to the API's page, in Markdown, and a sentence on each group of routes."""

import shlex

from newsrec.base.config import config
from newsrec.web.api.base import BODY_BYTES
from newsrec.web.api.events import MOST as MOST_EVENTS
from newsrec.web.api.options import PAGE_LIMIT

GROUPS = {
    "articles": "Publish each article from your CMS, and send it again whenever it changes.",
    "pages": "Ask what to show: a reader's next page, a whole home page, or a list for everyone.",
    "events": "Report what readers see, read and like, which is what newsrec learns from.",
    "readers": "Keep a reader's profile and consents, and join their history when they sign in.",
    "reports": "See what was served, read and earned, by section, author, article or module.",
    "rules": "Pin, boost, bury or exclude articles, and ask why one shows. Needs an editor's key.",
    "headlines": "Try several headlines for one article, and keep the one that gets it read.",
    "experiments": "Compare policies on a share of readers. Needs an editor's key.",
    "newsletters": "Give a mail provider a private feed of each reader's picks.",
    "social": "Let readers follow, mute and block each other, authors and publishers.",
    "push": "Reach readers by their inbox, Web Push or your own webhook.",
    "widget": "Call newsrec from a browser, as the widget does. Needs a public key.",
    "hooks": "WordPress's plug-in and Ghost call these. The example posts are drafts.",
    "removal": "Take an article off every page, or erase a reader. Try these last, to tidy up.",
}


def introduction() -> str:
    on_a_demo = f"This is a demo, so first `export NEWSREC_HOME={shlex.quote(str(config().home))}`."
    return f"""\
Send newsrec your articles and what readers do, and it answers with what each reader should see
next. Requests and answers are JSON.

### Get a key

{on_a_demo if config().demo else ""}
On the site's machine, run `newsrec key create trial --role editor`, or make a key on
[the desk]({config().mount}/desk/keys/). Press **Authorize** below, and paste it under `key`.
A program sends it as `Authorization: Bearer KEY`. It can read and erase any reader, so keep it on
your servers, where the role `server` is enough for all but the editors' routes.

### The first three calls

Open a route, press **Try it out**, and then **Execute**.

1. [Publish an article](#/articles/put_article). It reaches pages within two seconds.
2. [Get a reader's next page](#/pages/next_recommended). A reader exists once you name their id.
   To find the example among many other articles, give `example` as the `tag`.
3. [Report that they read it](#/events/send_events). Their next page reflects that.

### The examples

Every example works as it stands, from the top of this page down. A program can also send them in
the order of the document's paths, with the DELETEs last. They act on this site, but only on things
that are named `example`. **Readers can see the example article** until you
[withdraw it](#/removal/withdraw_article).

- A route needs what its group's first `PUT` made, and most need the example article. If one answers
  404, send those again. Deleting a rule, test, experiment or webhook a second time gets 404 too,
  and ending an experiment again gets 409.
- `PASS`, `READER_TOKEN` and `FEED_TOKEN` stand for what an earlier route answered. This page fills
  them in, and a program follows that answer's `links`.
- The widget's routes need a public key under `public_key` in **Authorize**, for the origin in your
  address bar: `newsrec key create trial --role public --origin {config().origin}`.
- Ghost's route needs the secret from `newsrec key create trial --ghost`, under `ghostSignature`.

`newsrec key revoke trial` ends all of these keys.

### Errors

An error is an RFC 9457 problem document, whose `detail` says what to change. A 400 lists the bad
values in `errors`. A 401 means that the key is missing or wrong, and a 403 that it lacks the role.
After a 429 or a 503, wait for the seconds in `Retry-After`, and send the request again.

### Limits

A body may have {BODY_BYTES // 2**20} MiB and {MOST_EVENTS:,} events, or it gets 413. A page has up
to {PAGE_LIMIT} articles. A public key always has a rate limit, and any other only if you give it
one. A query option that a route doesn't know gets 400. Percent-encode an id in a path.
"""
