"""The tree of a depth-first search: its record, and the same as text and as a picture."""
