"""A user's function that adds to a model: rules, or a whole formulation.

A rule means what its Python means on plain integers. It is refused only if Python needs a value
(`guard.py`, `hash_probing.py`, `string_tracking.py`), if it is certain to be lost or constant
(`lint.py`, `lost.py`, `argument_list.py`), or if CP-SAT would compute something else
(`inspection.py`). Start at `adding.py`.
"""
