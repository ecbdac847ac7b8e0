"""Between Python and the browser: the one route, templates, charts, and the scripts that draw."""
