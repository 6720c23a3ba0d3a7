"""A build hook that refuses an unsupported Python before pip fetches or compiles any library.

pip itself reads `requires-python` only after it has prepared every pinned requirement.
"""

import sys
from platform import python_version
from typing import Any

from hatchling.metadata.plugin.interface import MetadataHookInterface
from packaging.specifiers import SpecifierSet


class CheckPython(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        supported = metadata["requires-python"]
        if ".".join(map(str, sys.version_info[:3])) not in SpecifierSet(supported):
            sys.exit(
                f"newsrec needs Python {supported}, and this is {python_version()}. "
                "Make its environment with another."
            )
