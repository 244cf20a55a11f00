"""From a puzzle to its checked answer, by any method. Start at `search.py`."""
