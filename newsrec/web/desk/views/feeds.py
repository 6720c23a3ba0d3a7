"""The views that list, add, edit and poll feed sources."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from newsrec.articles.editions import rows_within
from newsrec.base.errors import UserError
from newsrec.models import FeedSource
from newsrec.scheduling.controls import is_paused
from newsrec.sources.jobs import FEEDS
from newsrec.sources.polling import editing
from newsrec.web.desk.decorators import page, show
from newsrec.web.desk.forms.feeds import FeedForm, NewFeedForm
from newsrec.web.desk.outcomes import tell
from newsrec.web.desk.rights import Right, actor_of, bound_to

PAGE_SIZE = 50


@page(get=Right.LOOK, by_edition=True)
def listing(request: HttpRequest) -> HttpResponse:
    words = request.GET.get("q", "").replace("\0", "").strip()[:256]
    sources = _sources(request).filter(Q(title__icontains=words) | Q(url__icontains=words))
    worst_first = sources.select_related("archive").order_by("-failures", "title", "pk")
    part = Paginator(worst_first, PAGE_SIZE).get_page(request.GET.get("page"))
    return show(request, "feeds", "Feeds", part=part, words=words)


@page(get=Right.EDIT, post=Right.EDIT, by_edition=True)
def add(request: HttpRequest) -> HttpResponse:
    form = NewFeedForm(request.POST or None)
    form.offer_editions(request)
    if form.is_valid():
        try:
            editing.add(actor_of(request), form.cleaned_data.pop("url"), form.cleaned_data)
            if is_paused(FEEDS.task_name):
                messages.warning(request, "Added, but not polled while the job feeds is paused.")
            else:
                messages.success(request, "Added. It will be polled within a minute.")
            return redirect("admin:feeds")
        except (PermissionDenied, UserError) as error:
            form.add_error(None, str(error))
    return show(request, "form", "Add a site or a feed", form=form, back="admin:feeds")


@page(get=Right.LOOK, post=Right.EDIT, by_edition=True)
def source(request: HttpRequest, number: int) -> HttpResponse:
    found = get_object_or_404(_sources(request), pk=number)
    form = FeedForm(request.POST or None, initial=vars(found))
    form.offer_editions(request)
    if form.is_valid():
        try:
            tell(request, editing.change(actor_of(request), found, form.cleaned_data), "Saved.")
            return redirect("admin:feeds")
        except UserError as error:
            form.add_error(None, str(error))
    return show(request, "feed", "Feed", form=form, source=found)


@page(post=Right.EDIT, by_edition=True)
def poll(request: HttpRequest, number: int) -> HttpResponse:
    editing.poll_now(actor_of(request), get_object_or_404(_sources(request), pk=number))
    messages.success(request, "A poll is queued. Reload in a moment to see how that went.")
    return redirect("admin:feed", number)


@page(post=Right.EDIT, by_edition=True)
def remove(request: HttpRequest, number: int) -> HttpResponse:
    editing.remove(actor_of(request), get_object_or_404(_sources(request), pk=number))
    messages.success(request, "Removed. Its articles stay.")
    return redirect("admin:feeds")


def _sources(request: HttpRequest) -> QuerySet[FeedSource]:
    return rows_within(bound_to(request), FeedSource.objects.all())
