"""A rule's text, and the statement that runs it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import TextClause, text

from newsrec.base.config import config
from newsrec.base.errors import UserError

SHIPPED = Path(__file__).with_name("rule.sql")
MOST_BYTES = 100_000
_PARAMETER = re.compile(r"(?<!:):(top|keyword_bonus)\b")
_COMMENT_OR_QUOTE = re.compile(r"--[^\n]*|/\*.*?\*/|'[^']*'|\"[^\"]*\"", re.DOTALL)

_BEST_FEW = """
WITH {tables}
SELECT * FROM (
  SELECT picks.*, ROW_NUMBER() OVER (PARTITION BY reader_id ORDER BY score DESC, article) AS nth
  FROM ({rule}
  ) picks
  WHERE score IS NOT NULL
) ranked
WHERE nth <= :top
"""


@dataclass(frozen=True)
class SqlRule:
    path: Path
    sql: str

    @classmethod
    def read(cls, path: Path | None = None) -> "SqlRule":
        """Reads a rule's file; by default, the one that the settings name."""
        named = config().offline.rule_file
        path = path or (config().home / named if named else SHIPPED)
        try:
            if path.stat().st_size > MOST_BYTES:
                raise UserError(f"{path}: a rule may have up to {MOST_BYTES:,} bytes.")
            return cls(path, path.read_text("utf-8-sig"))
        except (OSError, UnicodeError) as error:
            raise UserError(f"Can't read the rule in {path}: {error}.") from error

    def statement(self, tables: Mapping[str, str]) -> TextClause:
        """Returns the statement to run, given each table's real name. Ties go by article."""
        bare = _COMMENT_OR_QUOTE.sub(lambda found: " " * len(found[0]), self.sql)
        first, _, rest = bare.partition(";")
        if rest.strip():
            raise UserError(f"{self.path} must be one SELECT statement.")
        parameters = {found.start() for found in _PARAMETER.finditer(first)}
        rule = re.sub(
            ":", lambda at: ":" if at.start() in parameters else r"\:", self.sql[: len(first)]
        )
        named = ", ".join(f"{name} AS (SELECT * FROM {real})" for name, real in tables.items())
        return text(_BEST_FEW.format(tables=named, rule=rule))
