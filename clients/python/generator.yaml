package_name_override: newsrec_client
literal_enums: true
# As by default, but whatever project the output is in.
post_hooks:
  - ruff check --isolated --no-cache --no-respect-gitignore --fix-only --select F,I,UP --target-version py311 .
  - ruff format --isolated --no-cache --no-respect-gitignore .
content_type_overrides:  # what the generator is to read each of these as
  application/rss+xml: text/plain
  application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: application/octet-stream
