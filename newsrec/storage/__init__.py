"""The stores: the log, MongoDB and Redis, and the connections to Django's own database."""
