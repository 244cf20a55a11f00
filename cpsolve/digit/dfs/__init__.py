"""The depth-first search, and its tree."""
