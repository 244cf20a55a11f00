"""Choosing a method for either problem, and timing several of them."""
