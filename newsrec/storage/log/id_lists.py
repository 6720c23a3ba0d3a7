"""Matches a column against a list of ids, which is bound as one JSON value.

The statement is then the same for any number of them, so nobody has to expand or parse it again.
"""

from typing import Any

from sqlalchemy import JSON, ColumnElement, bindparam
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement


def is_among(column: ColumnElement[str], name: str) -> ColumnElement[bool]:
    """Returns the condition that the column has one of the texts in the list that `name` binds."""
    return _Among(column, bindparam(name, type_=JSON)).as_comparison(1, 2)


class _Among(FunctionElement[bool]):
    inherit_cache = True


@compiles(_Among)
def _as_sql(among: _Among, compiler: SQLCompiler, **options: Any) -> str:
    column, ids = (compiler.process(each, **options) for each in among.clauses)
    if compiler.dialect.name == "sqlite":
        return f"{column} IN (SELECT value FROM json_each({ids}))"
    return f"{column} = ANY (ARRAY(SELECT json_array_elements_text({ids})))"
