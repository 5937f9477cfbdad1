"""A local web page on which people review proposed entries. `serve.review` starts it."""
