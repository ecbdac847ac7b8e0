"""One short file a page. What they share is in `parts`."""
