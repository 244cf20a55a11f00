"""A rule on every cell, with Booleans: about half of the cells are less than the next one."""


def rules(model, x):
    cells = [cell for row in x for cell in row]
    rises = [model.new_bool_var(f"{cell} rises") for cell in cells[:-1]]
    for i, rise in enumerate(rises):
        model.add(cells[i] < cells[i + 1]).only_enforce_if(rise)
        model.add(cells[i] > cells[i + 1]).only_enforce_if(~rise)
    model.add(sum(rises) >= len(cells) // 2 - 1)
