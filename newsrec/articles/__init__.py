"""Articles, whatever their source: their fields, publishing, editing, cards, copies and search."""
