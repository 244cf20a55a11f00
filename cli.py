"""Run cpsolve from a checkout: python cli.py magic"""

from cpsolve.__main__ import launch

if __name__ == "__main__":
    launch()
