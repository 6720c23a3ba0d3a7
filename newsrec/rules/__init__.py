"""The editing of rules: saving, conflicts, previews, pacing, and why a page is as it is."""
