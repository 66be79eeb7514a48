"""Builds the built-in lexicons from open dictionaries. Not part of the installed package."""
