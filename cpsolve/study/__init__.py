"""Showing a model or a search to a learner: as notation, step by step, as a tree or as a page."""
