"""Other recommenders, which answer the queries of `newsrec replay` so that one judge scores all."""
