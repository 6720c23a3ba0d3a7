"""The view that writes or edits an article."""

import secrets
from http import HTTPStatus
from typing import Any, cast

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.text import slugify

from newsrec.articles import editing
from newsrec.articles.editions import OthersArticle
from newsrec.articles.timing import NeverShown
from newsrec.storage import articles
from newsrec.storage.mongo import Document
from newsrec.web.desk.audit_trail import history_of
from newsrec.web.desk.decorators import page, show
from newsrec.web.desk.editions import is_own
from newsrec.web.desk.forms.articles import ArticleForm
from newsrec.web.desk.outcomes import tell
from newsrec.web.desk.rights import Right, actor_of
from newsrec.web.desk.rows import document_or_404
from newsrec.web.desk.suggestions import labels
from newsrec.web.desk.views.pictures import address_on_desk
from newsrec.web.state import wait_for_refresh

DRAFTS_KEPT = 50


@page(get=Right.EDIT, post=Right.EDIT, by_edition=True)
def write(request: HttpRequest, number: int | None = None) -> HttpResponse:
    drafts, draft = request.session.get("drafts", {}), request.GET.get("draft", "")[:40]
    if number is None:  # after Back, the page of a new article edits what it has saved
        number = drafts.get(draft)
    document = {} if number is None else document_or_404(request, number)
    if document and not is_own(request, document):
        raise PermissionDenied("This article isn’t your editions’ alone, so you can’t change it.")
    form = ArticleForm(request, request.POST or None, document, request.FILES or None)
    if not form.is_valid():
        return _form_page(request, form)
    changes = form.changes()
    article_id = document.get("_id") or changes.get("id") or _new_id(changes["title"])
    try:
        row, version = changes | {"id": article_id}, form.cleaned_data["version"]
        outcome = editing.save(actor_of(request), row, version)
    except PermissionDenied as error:
        form.add_error(None, str(error))
        return _form_page(request, form, HTTPStatus.FORBIDDEN)
    except NeverShown as refusal:
        form.add_error("expires_at", str(refusal))
        return _form_page(request, form)
    except OthersArticle:
        form.add_error(None, "Another edition’s article has this id or this address.")
        return _form_page(request, form)
    except editing.VersionConflict:
        if number is None:
            form.add_error("id", "Another article has this id.")
            return _form_page(request, form)
        return _edit_conflict(request, form, document_or_404(request, number))
    wait_for_refresh()
    tell(request, outcome.added or outcome.updated, "Saved.")
    number = articles.by_id([article_id])[article_id]["number"]
    if draft:
        request.session["drafts"] = dict([*drafts.items(), (draft, number)][-DRAFTS_KEPT:])
    return redirect("admin:article", number)


def _edit_conflict(request: HttpRequest, refused: ArticleForm, document: Document) -> HttpResponse:
    """Shows the editor's text again, beside what was saved meanwhile. Saving it now overwrites."""
    data = cast(QueryDict, refused.data).copy()
    data["version"] = document["version"]
    for field in refused:  # a new article's page, which the browser kept, was opened empty
        data.setdefault(field.html_initial_name, "")
    form = ArticleForm(request, data, document)
    latest = history_of(document).first()
    conflict = {"differences": form.differences(), "latest": latest}
    return _form_page(request, form, HTTPStatus.CONFLICT, conflict=conflict)


def _form_page(
    request: HttpRequest, form: ArticleForm, status: int = 200, **more: Any
) -> HttpResponse:
    title = "Edit an article" if form.document else "Write an article"
    more |= {"picture": address_on_desk(form.picture_shown()), "suggestions": labels(request)}
    return show(request, "article_form", title, status, form=form, **more)


def _new_id(title: str) -> str:
    return f"{slugify(title)[:40]}-{secrets.token_hex(3)}".lstrip("-")
