"""Reads text in any language: its words, stems, passages and n-grams."""
