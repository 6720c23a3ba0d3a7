"""Reads a layout's modules. Their filters go through the parser of a list's query string."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, get_args

from django.utils.datastructures import MultiValueDict
from drf_spectacular.utils import inline_serializer
from rest_framework import serializers as s
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request

from newsrec.engine import Module
from newsrec.engine.layouts import ModuleList
from newsrec.files.columns import LABEL_LENGTH
from newsrec.pages.layouts import MOST_ARTICLES, MOST_MODULES
from newsrec.web.api import options
from newsrec.web.api.access import is_servers
from newsrec.web.api.bodies import refuse_unknown
from newsrec_core.article import Article

MOST_VALUES = 1000  # of one filter, or of the candidates
PUBLIC_CANDIDATES = 100  # with a public key or a token, as each of them may be ranked
LISTS = get_args(ModuleList)
_FILTERS = frozenset(parameter.name for parameter in options.FILTERS)
_ADDED_UP = ("exclude", "not_tag")  # a module's add to the layout's; any other filter replaces it


def _described(parameter: Any) -> Any:
    about = {"required": False, "help_text": parameter.description.partition(" Repeat it")[0]}
    if not parameter.many:
        return s.FloatField(min_value=0, **about)
    child = s.ChoiceField(parameter.enum) if parameter.enum else s.CharField()
    return s.ListField(child=child, max_length=MOST_VALUES, **about)


def described_fields(most: int = options.PAGE_LIMIT) -> dict[str, Any]:
    """Returns a module's fields, for the OpenAPI document."""
    return {
        "name": s.CharField(max_length=LABEL_LENGTH, help_text="Rules and reports go by it."),
        "list": s.ChoiceField(LISTS, required=False, help_text="By default, `recommended`."),
        "limit": s.IntegerField(required=False, min_value=1, max_value=most),
        "article_id": s.CharField(required=False, help_text="The article that `related` is for."),
        "candidates": s.ListField(
            child=s.CharField(),
            required=False,
            max_length=MOST_VALUES,
            help_text="The ids to choose among, such as an editor's own list.",
        ),
        "surface": s.CharField(required=False, help_text="If not the layout's."),
        **{parameter.name: _described(parameter) for parameter in options.FILTERS},
    }


_FIELDS = tuple(described_fields())
MODULES = inline_serializer(
    "Layout", {"modules": inline_serializer("Module", described_fields(), many=True)}
)


def modules_in(
    given: object,
    request: Request,
    article_of: Callable[[str | None], Article | None],
    most: int = options.PAGE_LIMIT,
) -> list[Module]:
    """Returns valid modules. `article_of` gives a related one its article, by its `article_id`."""
    if not isinstance(given, list) or not 1 <= len(given) <= MOST_MODULES:
        raise ValidationError({"modules": [f"must be a list of 1 to {MOST_MODULES} modules"]})
    modules: dict[str, Module] = {}
    for place, fields in enumerate(given):
        try:
            module = _module(fields, request, article_of, most, taken=modules)
        except ValidationError as error:
            faults: Any = {place: error.detail}
            raise ValidationError(faults) from None
        modules[module.name.casefold()] = module
    if sum(module.options["limit"] for module in modules.values()) > MOST_ARTICLES:
        raise ValidationError({"modules": [f"may ask for up to {MOST_ARTICLES} articles in all"]})
    return list(modules.values())


def _module(
    fields: object,
    request: Request,
    article_of: Callable[[str | None], Article | None],
    most: int,
    taken: Collection[str],
) -> Module:
    if not isinstance(fields, Mapping):
        raise ValidationError("A module must be an object.")
    refuse_unknown(_FIELDS, fields)
    own = {name: _texts(name, value) for name, value in fields.items() if value is not None}
    if not isinstance(fields.get("candidates"), list | None):
        raise ValidationError({"candidates": ["must be a list of ids"]})
    candidates = own.pop("candidates", None)
    given = _over(own, request)
    if not (name := options.label(given, "name")):
        raise ValidationError({"name": ["is missing"]})
    if name.casefold() in taken:
        raise ValidationError({"name": ["is another module's too"]})
    list_name: Any = given.get("list") or "recommended"
    if list_name not in LISTS:
        raise ValidationError({"list": [f"must be one of {', '.join(LISTS)}"]})
    if given.get("article_id") and list_name != "related":
        raise ValidationError({"article_id": ["is only for the list `related`"]})
    asked = options.selection(request, most, given)
    if candidates is not None:
        if len(candidates) > PUBLIC_CANDIDATES and not is_servers(request):
            raise ValidationError({"candidates": [f"may have up to {PUBLIC_CANDIDATES} values"]})
        asked["among"] = frozenset(candidates)
    if "surface" in own:
        asked["surface"] = options.label(given, "surface")
    article = article_of(given.get("article_id")) if list_name == "related" else None
    return Module(name, list_name, asked, article)


def _texts(name: str, value: object) -> list[str]:
    """Returns a field's values as a query string would have them."""
    takes_several = name == "candidates" or name in options.REPEATABLE
    values = value if isinstance(value, list) and takes_several else [value]
    if len(values) > MOST_VALUES:
        raise ValidationError({name: [f"may have up to {MOST_VALUES:,} values"]})
    if not all(type(each) in (str, int, float) for each in values):
        several = ", or a list of them" if takes_several else ""
        raise ValidationError({name: [f"must be text or a number{several}"]})
    return list(map(str, values))


def _over(own: dict[str, list[str]], request: Request) -> options.Options:
    """Returns a module's options, laid over those in the layout's query string."""
    shared = {name: values for name, values in request.query_params.lists() if name in _FILTERS}
    added = {name: own[name] + shared[name] for name in _ADDED_UP if name in own and name in shared}
    return MultiValueDict(shared | own | added)
