"""Inventories, transcriptions, syllables, changes and patterns."""
