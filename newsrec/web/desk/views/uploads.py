"""The views that upload a file of articles, show what it would do, and import it."""

from http import HTTPStatus

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from newsrec.articles.editing import VersionConflict
from newsrec.articles.editions import OthersArticle
from newsrec.articles.fields import ARTICLES
from newsrec.base.config import config
from newsrec.base.errors import UserError
from newsrec.imports import uploads
from newsrec.imports.from_cms import site_option
from newsrec.models import Upload
from newsrec.web.desk import problems
from newsrec.web.desk.decorators import page, show
from newsrec.web.desk.differences import differences
from newsrec.web.desk.forms.upload import UploadForm
from newsrec.web.desk.outcomes import tell
from newsrec.web.desk.rights import Right, actor_of
from newsrec.web.state import wait_for_refresh

SHOWN = 200  # of each kind of row


@page(get=Right.EDIT, post=Right.EDIT, by_edition=True)
def upload(request: HttpRequest) -> HttpResponse:
    initial = {"timezone": config().time_zone}
    form = UploadForm(request.POST or None, request.FILES or None, initial=initial)
    if form.is_valid():
        file, site = form.cleaned_data.pop("file"), form.cleaned_data.pop("site")
        kept = Upload(
            user_id=request.user.pk, name=file.name, content=file.read(), **form.cleaned_data
        )
        try:
            uploads.keep(kept)
            query = {"site": site} if site else None
            return redirect(reverse("admin:upload_plan", args=[kept.pk], query=query))
        except UserError as error:
            form.add_error("file", str(error))
    optional = [column.name for column in ARTICLES.columns if not column.required]
    return show(request, "upload", "Upload", form=form, optional=optional, most=uploads.MOST_ROWS)


@page(get=Right.EDIT, post=Right.EDIT, by_edition=True)
def plan(request: HttpRequest, number: int) -> HttpResponse:
    if (kept := Upload.objects.filter(pk=number, user=request.user.pk).first()) is None:
        advice = "This file has been imported already, or was left for too long."
        return problems.not_found(request, f"{advice} The audit trail has what was imported.")
    try:
        site = site_option(request.GET.get("site", ""))
    except UserError as error:
        raise Http404 from error
    try:
        return _plan(request, kept, site)
    except OthersArticle:
        advice = "Take that row out, or give it another id, and upload the file again."
        raise UserError(f"A row has the id of another edition’s article. {advice}") from None


def _plan(request: HttpRequest, kept: Upload, site: str) -> HttpResponse:
    status = HTTPStatus.OK
    if request.method == "POST":
        try:
            done = uploads.carry_out(actor_of(request), kept, site, request.POST.get("stamp", ""))
        except VersionConflict:
            status = HTTPStatus.CONFLICT
            said = "Some of these articles changed while you were looking, so nothing was imported."
            messages.warning(request, f"{said} This is what the file would do now.")
        else:
            wait_for_refresh()
            counts = ", ".join(f"{count:,} {name}" for name, count in done.counts().items())
            said = f"Imported {kept.name}: {counts}."
            tell(request, done.added or done.updated, said, f"It changed nothing: {counts}.")
            return redirect("admin:articles")
    planned = uploads.plan_for(kept, site, actor_of(request).editions)
    changed = [(each.after, differences(*each)) for each in planned.changed[:SHOWN]]
    return show(
        request,
        "upload_plan",
        "Before importing",
        status,
        upload=kept,
        plan=planned,
        added=[each.after for each in planned.added[:SHOWN]],
        changed=changed,
        held=list(planned.held.items())[:SHOWN],
        rejected=planned.rejected[:SHOWN],
        superseded=planned.superseded[:SHOWN],
        shown=SHOWN,
    )
