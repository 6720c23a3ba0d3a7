"""/schema and /docs. They describe the product, not a site's data, so anyone may read them."""

from typing import Any

from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

from newsrec.api.problems import problem_for


class _WithProblems:
    def handle_exception(self, exc: Exception) -> Any:
        return problem_for(exc)


class Schema(_WithProblems, SpectacularJSONAPIView):
    pass


class Docs(_WithProblems, SpectacularSwaggerSplitView):
    url_name = "schema"
