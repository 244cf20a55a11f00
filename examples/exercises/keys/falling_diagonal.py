"""What is meant in exercise 2: the main diagonal falls from top left to bottom right."""


def holds(x):
    diagonal = [row[i] for i, row in enumerate(x)]
    return diagonal == sorted(set(diagonal), reverse=True)
