"""/schema and /docs. They describe the product, not a site's data, so anyone may read them."""

from functools import cache
from typing import Any

from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

from newsrec.api.problems import problem_for


class _WithProblems:
    def handle_exception(self, exc: Exception) -> Any:
        return problem_for(exc)


class _MadeOnce(SchemaGenerator):
    """Making the document costs as much as hundreds of pages, and anyone may ask for it."""

    def get_schema(self, request: Any = None, public: bool = False) -> Any:
        return _document()


@cache
def _document() -> Any:
    return SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]


class Schema(_WithProblems, SpectacularJSONAPIView):
    generator_class = _MadeOnce


class Docs(_WithProblems, SpectacularSwaggerSplitView):
    url_name = "schema"
