"""The log's tables. Times are milliseconds since 1970. A change here needs a migration."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    Double,
    FromClause,
    Index,
    Integer,
    MetaData,
    SmallInteger,
    Table,
    Text,
    case,
    false,
    text,
)

metadata = MetaData()
_Sequence = BigInteger().with_variant(Integer, "sqlite")

article_numbers = Table(
    "log_article_numbers",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("id", Text, nullable=False, unique=True),
    Column("joined_to", Integer),  # the number that this id stands for, if it is a twin's
)

DISCOUNTED = text("weight < 1")  # SQLite uses a partial index only if a query has this text
events = Table(
    "log_events",
    metadata,
    Column("sequence", _Sequence, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("reader_id", Text, nullable=False),
    Column("article", Integer, nullable=False),  # 0 for a conversion that names none
    Column("type", SmallInteger, nullable=False),
    Column("time", BigInteger, nullable=False),
    Column("received_at", BigInteger, nullable=False),
    Column("dwell_seconds", Double),
    Column("request_id", Text),
    Column("position", Integer),
    Column("device", Text),
    Column("region", Text),
    Column("weight", Double, nullable=False, server_default="1"),  # see `newsrec.crowd`
    Column("network", Integer),  # a browser's bucket for that day; null for a server or a file
    Column("shift", BigInteger),  # by how much `import --as-of` moved its time
    Index("log_events_by_reader", "reader_id"),
    Index("log_events_by_article", "article", "type", "reader_id"),
    Index(
        "log_events_discounted",
        *("article", "type"),
        sqlite_where=DISCOUNTED,
        postgresql_where=DISCOUNTED,
    ),
    sqlite_autoincrement=True,  # an erased row's sequence is never given again
)


def time_in(rows: FromClause) -> ColumnElement[int]:
    """Returns the expression for when an event counts as happening: never after it arrived."""
    return case((rows.c.time > rows.c.received_at, rows.c.received_at), else_=rows.c.time)


event_time = time_in(events)
events_with_article_ids = events.outerjoin(
    article_numbers, events.c.article == article_numbers.c.number
)

IS_LAYOUT = text("modules IS NOT NULL")
exposures = Table(
    "log_exposures",
    metadata,
    Column("sequence", _Sequence, primary_key=True),
    Column("request_id", Text, nullable=False, unique=True),
    Column("reader_id", Text, nullable=False),
    Column("time", BigInteger, nullable=False),
    Column("page", Text, nullable=False),
    Column("surface", Text),
    Column("device", Text),
    Column("region", Text),
    Column("restarted", Boolean, nullable=False),
    Column("policy", Text, nullable=False),
    Column("arms", JSON, nullable=False),
    Column("items", JSON, nullable=False),  # by position: [article, source, version, chance]
    Column("modules", JSON(none_as_null=True)),  # of a layout; see `exposure.record.LoggedModule`
    Column("by_token", Boolean, nullable=False, server_default=false()),
    Index("log_exposures_by_reader", "reader_id", "time"),
    Index("log_exposures_layouts", "time", sqlite_where=IS_LAYOUT, postgresql_where=IS_LAYOUT),
    sqlite_autoincrement=True,
)

visitor_reads = Table(  # see `visitor_reads.Total`
    "log_visitor_reads",
    metadata,
    Column("article", Integer, primary_key=True, autoincrement=False),
    Column("time", BigInteger, primary_key=True, autoincrement=False),
    Column("reads", Integer, nullable=False),
    Column("weight", Double, nullable=False),
    Column("for_trends", Integer, nullable=False),
    Index("log_visitor_reads_by_time", "time"),
)

erasures = Table(
    "log_erasures",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("time", BigInteger, nullable=False),
    Index("log_erasures_by_time", "time"),
)

merges = Table(
    "log_merges",
    metadata,
    Column("digest", Text, nullable=False),
    Column("heir", Text, nullable=False),  # the digest of the reader who has its history now
    Column("time", BigInteger, nullable=False),
    Index("log_merges_by_digest", "digest"),
    Index("log_merges_by_heir", "heir"),
    Index("log_merges_by_time", "time"),
)

relevances = Table(
    "log_relevances",
    metadata,
    Column("reader_id", Text, primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("value", Text, primary_key=True),
    Column("relevance", Double, nullable=False),
)

salt = Table("log_salt", metadata, Column("value", Text, primary_key=True))
