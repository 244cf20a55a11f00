"""Comparing the answers of other programs and methods with cpsolve's proved answers."""
