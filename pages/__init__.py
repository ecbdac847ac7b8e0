"""One short file a page, and one folder a feature. A view turns a Visit into HTML, and only reads."""
