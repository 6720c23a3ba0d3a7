"""Serves the OpenAPI document and its viewer to anyone, since they hold none of a site's data."""

from functools import cache
from typing import Any

from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView
from rest_framework.request import Request
from rest_framework.views import APIView

from newsrec.web.api.known_options import Known, check_options
from newsrec.web.api.problems import problem_for


class _WithProblems(APIView):
    known_options: Known

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        check_options(request.query_params, self.known_options)

    def handle_exception(self, exc: Exception) -> Any:
        return problem_for(exc)


class _CachedGenerator(SchemaGenerator):
    """A generator that caches the document, which costs hundreds of pages and is open to all."""

    def get_schema(self, request: Any = None, public: bool = False) -> Any:
        return _document()


@cache
def _document() -> Any:
    return SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]


class SchemaView(_WithProblems, SpectacularJSONAPIView):
    generator_class = _CachedGenerator
    known_options = {"format": False}


class DocsView(_WithProblems, SpectacularSwaggerSplitView):
    url_name = "schema"
    title = "newsrec’s API"
    template_name_js = "api/page.js"
    known_options = {"script": False}  # with which the page asks for its own script
