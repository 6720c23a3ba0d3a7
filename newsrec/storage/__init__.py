"""The stores other than Django's own database: the SQL log, MongoDB and Redis."""
