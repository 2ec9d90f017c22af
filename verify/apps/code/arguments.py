"""Which part of the formula each parameter of the code stands for."""

import inspect
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from verify import terms as t
from verify.apps.code.formula import Formula
from verify.author.notation import Expr
from verify.author.theorem import Theorem
from verify.read import read_term

SHORTEST_PREFIX = 3  # lam for lambda


@dataclass(frozen=True)
class Oracle:
    """An unknown function, or one of its derivatives, handed to the code as a callable."""

    function: t.Function
    kind: type[t.Apply | t.Grad | t.Hess]


Meaning: TypeAlias = t.Term | t.Family | Oracle


@dataclass(frozen=True)
class Argument:
    name: str
    meaning: Meaning
    by_keyword: bool = False

    @property
    def node(self) -> t.Node:
        return self.meaning.function if isinstance(self.meaning, Oracle) else self.meaning


def arguments(
    code: Callable[..., object], formula: Formula, inputs: Sequence[str | Expr] | None, context: str | Theorem
) -> list[Argument]:
    """From `inputs` in order, or else from the names of the code's parameters."""
    offered = _offered(formula)
    needed = _needed(formula)
    if inputs is None:
        found = _by_signature(code, offered, needed)
    else:
        found = [Argument(str(each), _listed(each, offered, context)) for each in inputs]
    covered = frozenset().union(*[each.node.free for each in found])
    if missing := [python_name(variable.name) for variable in needed if variable not in covered]:
        advice = "add a parameter of that name, list it in `inputs`, or fix its value with an assumption"
        raise ValueError(f"the formula depends on {', '.join(missing)}, which the code is not given; {advice}")
    return found


def python_name(latex: str) -> str:
    r"""`\eta` is eta, `x_*` is x_star and `\hat{y}` is y_hat."""
    latex = re.sub(r"\\(hat|tilde|bar)\s*\{(.*?)\}", r"\2_\1", latex)
    latex = re.sub(r"\\(math[a-z]+|operatorname|text)", "", latex).replace("*", "_star").replace("'", "_prime")
    return "_".join(re.findall(r"[^\W_]+", latex))


def _needed(formula: Formula) -> list[t.Sym | t.Family | t.Function]:
    """The variables that the code cannot work out from shapes or from the hypotheses."""
    fixed = {each.left for each in t.conjuncts(*formula.hypotheses) if isinstance(each, t.Rel) and each.op == "="}
    free = t.variables(formula.value)
    return [each for each in free if each not in fixed and getattr(each, "kind", "real") == "real"]


def _offered(formula: Formula) -> dict[str, Meaning]:
    """Every name that a parameter may have. Of two meanings of one name, the first stands."""
    free = t.variables(formula.value, *formula.hypotheses)
    runs = {each.sequence for each in formula.hypotheses if isinstance(each, t.Recurrence)}
    members = [node for node in t.walk(formula.value) if isinstance(node, t.At) and isinstance(node.index, t.Sym)]
    offered: list[tuple[str, Meaning]] = [(each.name, each) for each in free if isinstance(each, t.Sym)]
    for each in free:
        match each:
            case t.Function(name):
                offered += [(name, Oracle(each, t.Apply)), (f"hess {name}", Oracle(each, t.Hess))]
                offered += [(word, Oracle(each, t.Grad)) for word in (f"grad {name}", "grad")]
            case t.Family(name, _, _, t.Term()):
                offered.append((name, each))
            case t.Family(name, _, first):
                now = [at for at in members if at.family is each and each not in runs and at.index in free]
                offered += [(f"{name} {getattr(at.index, 'name', '')}", at) for at in now]
                start = each[first]
                offered += [(name, now[0] if now else start), (f"{name} {first}", start), (f"{name}{first}", start)]
    return {python_name(name): meaning for name, meaning in reversed(offered)}


def _named(name: str, offered: dict[str, Meaning]) -> Meaning | None:
    name = python_name(name)
    alike = [each for each in offered if each.casefold() == name.casefold()]
    longer = [each for each in offered if len(name) >= SHORTEST_PREFIX and each.startswith(name) and each.isalpha()]
    return offered.get(name) or next((offered[each[0]] for each in (alike, longer) if len(each) == 1), None)


def _listed(entry: str | Expr, offered: dict[str, Meaning], context: str | Theorem) -> Meaning:
    if isinstance(entry, Expr):
        return entry.term
    if re.fullmatch(r"\\?\w+", entry) and (meaning := _named(entry, offered)):
        return meaning
    if not isinstance(context, str) or not context:
        raise _unknown(entry, offered)
    return read_term(entry, context)[0]


def _by_signature(
    code: Callable[..., object], offered: dict[str, Meaning], needed: Sequence[t.Sym | t.Family | t.Function]
) -> list[Argument]:
    try:
        parameters = list(inspect.signature(code).parameters.values())
    except ValueError:  # compiled code need not have one
        parameters = []
    parameters = [each for each in parameters if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
    required = [each for each in parameters if each.default is each.empty]
    if len(needed) == 1 and len(required) <= 1 and not isinstance(needed[0], t.Function):
        name = python_name(needed[0].name)
        return [Argument(name, offered[name])]
    found = []
    for each in parameters:
        if meaning := _named(each.name, offered):
            found.append(Argument(each.name, meaning, each.kind != each.POSITIONAL_ONLY))
        elif each in required:
            raise _unknown(each.name, offered)
    return found


def _unknown(name: str, offered: dict[str, Meaning]) -> ValueError:
    advice = "rename the parameter, or say in `inputs` what each parameter stands for"
    return ValueError(f"the formula has nothing named {name!r}, only {', '.join(sorted(offered))}; {advice}")
