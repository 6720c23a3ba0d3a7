package_name_override: newsrec_client
literal_enums: true
# As by default, but whatever project the output is in.
post_hooks:
  - ruff check --isolated --no-cache --no-respect-gitignore --fix-only --select F,I,UP --target-version py311 .
  - ruff format --isolated --no-cache --no-respect-gitignore .
