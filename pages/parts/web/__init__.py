"""The plumbing between Python and the browser: templates, surfaces, assets and fault messages."""
