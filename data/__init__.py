"""Built-in lexicons, inventories and rule lists."""
