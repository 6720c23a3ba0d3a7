"""The view that rewords or removes one of an article's corrections, or its retraction."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from newsrec.articles import amending, editions
from newsrec.articles.corrections import notices_of
from newsrec.base.errors import UserError
from newsrec.web.desk.decorators import page, show
from newsrec.web.desk.forms.notices import NoticeForm
from newsrec.web.desk.outcomes import tell
from newsrec.web.desk.rights import Right, actor_of, bound_to
from newsrec.web.desk.rows import document_or_404, row_of
from newsrec.web.state import wait_for_refresh


@page(get=Right.EDIT, post=Right.EDIT, by_edition=True)
def amend(request: HttpRequest, number: int, key: str) -> HttpResponse:
    document = document_or_404(request, number)
    editions.require_own(bound_to(request), document)
    back = redirect("admin:article", document["number"])
    if (notice := next((each for each in notices_of(document) if each.key == key), None)) is None:
        messages.info(request, "That note has been reworded or removed already.")
        return back
    is_removal = "remove" in request.POST
    form = NoticeForm(None if is_removal else request.POST or None, initial={"note": notice.note})
    if is_removal or form.is_valid():
        given = {} if is_removal else form.cleaned_data
        asked = notice.kind, notice.note, given.get("note"), bool(given.get("tell_again"))
        try:
            changed = amending.amend(actor_of(request), document["_id"], *asked)
        except UserError as error:
            form.add_error("note", str(error))
        else:
            wait_for_refresh()
            removed = "Removed. Readers who saw it in the app are told so."
            said = removed if is_removal else "Reworded."
            tell(request, changed, said, "Nothing was changed, so nobody is told.")
            return back
    row = row_of(request, document)
    return show(request, "notice", f"Mend a {notice.kind}", form=form, notice=notice, row=row)
