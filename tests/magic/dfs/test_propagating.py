from hypothesis import given, settings

import cpsolve
from cpsolve import magic
from cpsolve.magic.solving.search import Search
from tests.depth import scale_count
from tests.magic.strategies import puzzles
from tests.support import exercise


@given(puzzles(orders=(1, 2, 3, 3)))
@settings(max_examples=scale_count(30))
def test_it_lists_what_the_dfs_lists(puzzle):
    assert list(Search("propagate").solutions(puzzle)) == list(Search("dfs").solutions(puzzle))


def test_its_nodes_are_its_guesses():
    rows = magic.race(range(1, 17), methods=["propagate", "dfs"])
    assert (rows[0].answer, rows[0].dfs_nodes) == (rows[1].answer, 12)
    assert magic.count(range(1, 17), method="propagate", rules=exercise("durer")) == 32


def test_a_full_square_that_only_a_search_can_reject_is_not_counted():
    def three_in_two_holes(model, x):
        holes = [model.new_int_var(0, 1, "") for _ in range(3)]
        for i in range(3):
            model.add(holes[i] != holes[i - 1])

    assert magic.count(range(1, 10), method="propagate", rules=three_in_two_holes) == 0


def test_it_has_a_tree(cli):
    out = cli("explain", "magic", "--order", 3, "--method", "propagate").out
    assert "x11 = 1" in out and "4 nodes" in out


def test_the_library_shows_the_steps_and_the_domains_of_the_command(cli):
    def corner(model, x):
        model.add(x[0][0] == 2)

    text = cpsolve.explain(magic.build_model(range(1, 10), rules=corner), why=True, steps=True)
    argv = ["explain", "magic", "--clues", "-", "--steps", "--method", "plain"]
    out = cli(*argv, stdin="2 * *\n* * *\n* * *").out
    assert text.split("Propagation leaves")[1] in out
    assert "as x12 is at least 15 - 2 - 9 = 4" in text
    text = cpsolve.explain(cpsolve.digit.build_model("*7 ** 8**"), why=True)
    assert text in cli("explain", "digit", "--why", stdin="*7 ** 8**").out
