"""Setting runs against people's responses, and against each other."""
