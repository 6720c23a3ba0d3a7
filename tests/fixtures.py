"""The small worlds that tests build on."""
