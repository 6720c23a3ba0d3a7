"""Shows the desk an uploaded picture, even one that readers don't get: unsaved, or withdrawn."""

from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse

from newsrec.base.picture_addresses import is_uploaded, name_in, path_of
from newsrec.storage import pictures
from newsrec.web.desk.decorators import page
from newsrec.web.desk.rights import Right


@page(get=Right.LOOK, by_edition=True)
def picture(request: HttpRequest, name: str) -> HttpResponse:
    if (jpeg := pictures.get(path_of(name))) is None:
        raise Http404
    return HttpResponse(jpeg, "image/jpeg")


def address_on_desk(url: str | None) -> str | None:
    """Returns where the desk's pages find the picture that an article has at this address."""
    if url and is_uploaded(url):
        return reverse("admin:picture", args=[name_in(url)])
    return url
