"""The string of a variable is valid only as a name or as output."""

import re

import pytest

from tests.usercode.files import counted

PREFIX = "a, b, c = x[0]\n"


@pytest.mark.parametrize(
    "body",
    [
        "if str(a) + str(b) == '27': model.add(c == 1)",
        "model.add('%s%s' % (a, b) != '27')",
        "model.add('{}'.format(a + b) != '9')",
        "model.add(repr(x[0]) != '[2, 7, 6]')",
        "model.add(str(a > 2) == 'True')",
        "model.add(c > len(f'{a}{b}'))",
        "model.add(sum(map(int, str(a))) == 2)",
        "text = f'{a}{b}'\nprint(text)\nif text == '27': model.add(c == 1)",
        "text = str(a) + str(b)\nprint(text)\nmodel.add(text.startswith('2'))",
        "text = f'{a}{b}'\nprint(text)\nmodel.add(c > len(text))",
        "model.add(f'{a}' != '2').with_name(f'{a}')",
        "label = lambda v: str(v)\nif label(a) == '2': model.add(c == 1)\nprint(label(a))",
        "limits = {str(a): 2}\nmodel.add(a > limits[str(a)])",
    ],
)
def test_rule_that_reads_a_string_is_rejected(cli, body):
    code, out, err = counted(cli, PREFIX + body)
    assert (code, out) == (2, "")
    assert re.search(r"cpsolve: r.py, line [45]: Python asks for the digits", err)


@pytest.mark.parametrize(
    "body",
    [
        "p = model.new_bool_var(f'{a} is large')\nmodel.add(p == 1)",
        "name = str(a).upper() + '_' + repr(b)[1:]\nmodel.new_bool_var(name)",
        "names = ['%s' % cell for cell in x[0]]\nfor name in names: model.new_bool_var(name)",
        "model.add(a > 0).with_name(f'{a > 0}')",
        "print(x, np.array(x), [str(a)])\nmodel.add(sum([]) == 0)",
        "import logging\nlogging.debug(f'{a + b}')",
        "limits = {a.name: 2}\nmodel.add(a > limits[a.name])",
    ],
)
def test_string_in_a_name_or_in_output_is_accepted(cli, body):
    assert counted(cli, f"{PREFIX}{body}\nmodel.add(a > 2)")[:2] == (0, "6\n")
