"""The store's tables, views and macros. Each folder's files run in order of name."""
