"""Inputs and verdicts for the magic square."""
