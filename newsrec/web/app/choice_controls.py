"""The controls by which a reader turns a category or a publisher up, down or off."""

from typing import NamedTuple
from zlib import crc32

from django.utils.translation import gettext_lazy as _

from newsrec.web.app.labels import Facet, Label
from newsrec.web.app.visit import AppVisit

LEVELS = {"up": _("More"), "normal": _("Normal"), "down": _("Less"), "off": _("Off")}


class ChoiceControl(NamedTuple):
    facet: Facet
    label: Label
    level: str

    @classmethod
    def of(cls, visit: AppVisit, facet: Facet, label: Label) -> "ChoiceControl":
        levels = {(each.facet, each.value): each.level for each in visit.reader.profile.choices}
        return cls(facet, label, levels.get((facet, label.value), "normal"))

    @property
    def anchor(self) -> str:
        return f"{self.facet}-{crc32(self.label.value.encode()):08x}"

    @property
    def levels(self) -> list[tuple[str, str]]:
        return [(level, str(words)) for level, words in LEVELS.items()]
