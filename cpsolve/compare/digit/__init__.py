"""Inputs and verdicts for the digit puzzle."""
