from pathlib import Path
from textwrap import indent

HEAD = "import numpy as np; from ortools.sat.python.cp_model import CpModel, Domain, LinearExpr\n"


def written(body, signature="rules(model, x)"):
    """The body starts on line 3."""
    Path("r.py").write_text(f"{HEAD}def {signature}:\n{indent(body, '    ')}\n", encoding="utf-8")
    return "r.py"


def counted(cli, body):
    return cli("magic", "--order", 3, "--count", "--rules", written(body))
