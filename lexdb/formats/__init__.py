"""One module per outside format, each to or from one frame shape."""
