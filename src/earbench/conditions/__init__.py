"""One safe expression language, for `--where` and criteria."""
