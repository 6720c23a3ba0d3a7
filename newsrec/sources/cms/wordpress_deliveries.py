"""Applies the posts that the WordPress plug-in delivers.

The plug-in sends each post as it is now, so none is compared with the stored version: WordPress
leaves a post's `modified` alone when its terms, its picture or its author's name change.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from django.core.exceptions import PermissionDenied

from newsrec.articles import bound_rows, editing, editions, identity
from newsrec.audit.entries import Actor
from newsrec.base import clock
from newsrec.sources.cms import wordpress, wordpress_access
from newsrec.sources.cms.posts import BadPost, text_at
from newsrec.storage.mongo import Document

# The custom fields that `wordpress.row_of` reads. No other leaves the site.
META_KEYS = sorted({*wordpress_access.FIELDS, *wordpress.PRIMARY_CATEGORY_FIELDS})


@dataclass(frozen=True)
class Result:
    """What became of a post. One that isn't public has neither an article nor an error."""

    article_id: str | None = None
    error: str | None = None


def apply(actor: Actor, posts: Sequence[object]) -> list[Result]:
    """Publishes or withdraws each post that can be read, and returns each post's result."""
    results, rows = [Result()] * len(posts), {}
    for place, post in enumerate(posts):
        try:
            rows[place] = _row_of(post, actor.editions)
        except BadPost as error:
            results[place] = Result(error=f"The post {error}.")
        except (editions.OthersArticle, PermissionDenied):
            results[place] = Result(error="The post's article is outside this key's editions.")
        except RecursionError:
            results[place] = Result(error="The post has a value that is nested too deep.")
    editing.write(actor, list(rows.values()))
    public = {place: row for place, row in rows.items() if row["status"] != "unpublished"}
    ids = identity.place(list(public.values()), clock.now(), actor.editions).ids
    for place, article_id in zip(public, ids, strict=True):
        results[place] = Result(article_id)
    return results


def _row_of(post: object, bound: frozenset[str]) -> Document:
    if not isinstance(post, dict) or not text_at(post, "status"):
        raise BadPost("has no status")
    row = wordpress.row_of(post)
    is_untitled = row["status"] != "unpublished" and "title" not in row
    if is_untitled and not identity.place([row], clock.now(), bound).stored:
        raise BadPost("has neither a title nor any text")
    if bound:
        bound_rows.checked([row], identity.place([row], clock.now(), bound), bound)
    return row
