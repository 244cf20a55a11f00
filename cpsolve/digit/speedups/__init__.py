"""Faster ways to the repair that `textbook.py` finds.

The default's answers depend on these files: a candidate that they wrongly skip would give a wrong
repair. So each opens with what it assumes and why it is sound. `--method plain` uses none of them.
"""
