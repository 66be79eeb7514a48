"""One module per command. It defines the function of its own name, and its help PANEL."""
