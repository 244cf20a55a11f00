"""Faster ways to the square that `textbook.py` finds. `--method plain` uses none of them."""
