"""Exercise 3: every corner is even, which takes an auxiliary variable for each."""


def rules(model, x):
    for corner in (x[0][0], x[0][-1], x[-1][0], x[-1][-1]):
        domain = corner.domain
        half = model.new_int_var(domain.min() // 2, domain.max() // 2, f"half_of_{corner}")
        model.add(corner == 2 * half)
