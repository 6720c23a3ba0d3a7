"""The counting and logging of requests, and the gauges that /metrics serves with them."""
