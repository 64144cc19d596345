"""The HTTP server: the native routes, OpenAI's speech API, metrics and the web page."""
