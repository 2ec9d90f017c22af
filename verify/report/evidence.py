"""Witnesses and certificates in plain text, derived from the very data that the kernel checks."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, TypeVar

from verify.kernel.evidence import Fact, Gram, Instance, Known, Lemma, Proof, Samples, Square, Summand, Witness
from verify.kernel.proof.models import described
from verify.kernel.proof.witness import check_witness
from verify.report.sides import written_sides
from verify.terms import At, Claim, Definition, Function, Node, Region, Sym, walk
from verify.terms.printing.latex import latex, latex_declaration
from verify.terms.printing.text import text

N = TypeVar("N", bound=Node)


@dataclass(frozen=True)
class Readable:
    values: dict[str, str]  # of the variables and the functions, by name
    left: str | None  # the sides at these values, when the goal is a relation and they have one
    right: str | None


def readable_witness(claim: Claim, witness: Witness) -> Readable:
    """Raises `Rejected` unless the kernel confirms the witness, since the sides are the kernel's own."""
    finding = check_witness(claim, witness)
    return Readable(readable_values(witness), *written_sides(finding.left, finding.right))


def readable_values(point: Witness) -> dict[str, str]:
    shown: list[tuple[Any, str]] = [(name, text(_written_out(value))) for name, value in point.values]
    shown += [(f, _function(f, _written_out(it))) for f, it in point.functions]
    alike = Counter(text(name) for name, _ in shown)
    setting = dict(described(point.model, text)) if point.model else {}
    return setting | {text(name) if alike[text(name)] == 1 else _in_full(name): value for name, value in shown}


def _written_out(value: N) -> N:
    """No definition is shown beside a witness, so none stands in it by name."""
    if not any(isinstance(each, Definition) and each.name for each in walk(value)):
        return value
    inside = value.map(_written_out)
    return inside.replace(name="") if isinstance(inside, Definition) else inside


def _in_full(name: Sym | At | Function | Region) -> str:
    """For names that would print alike."""
    variable = name.family if isinstance(name, At) else name
    return latex(name) if isinstance(variable, Definition) else f"{latex(name)} ({latex_declaration(variable)})"


def _function(f: Function | Region, meaning: Definition | Samples) -> str:
    if isinstance(meaning, Definition):
        return f"{', '.join(map(text, meaning.params))} ↦ {text(meaning.body)}"
    if isinstance(f, Region):
        corners = (f"{text(point)} with the normal {text(normal)}" for point, normal, _ in meaning.rows)
        return "the convex hull of " + "; ".join(corners)
    if f.codomain != (1, 1):
        images = (f"{text(point)} to {text(image)}" for point, image, _ in meaning.rows)
        return "an operator of its class that takes " + "; ".join(images)
    rows = (f"value {text(value)} and gradient {text(slope)} at {text(point)}" for point, slope, value in meaning.rows)
    return "a function of its class with " + "; ".join(rows)


def proof_steps(proof: Proof) -> list[str]:
    """One line for each use of a rule, indented under the rule that left its goal."""
    lines, pending = [], [(proof, 0)]
    while pending:
        step, depth = pending.pop()
        arguments = ": " + "; ".join(map(_argument, step.args)) if step.args else ""
        lines.append("  " * depth + step.rule + arguments)
        pending += [(part, depth + 1) for part in reversed(step.parts)]
    return lines


def _argument(node: Node) -> str:
    match node:
        case Summand(weight, factors):
            return " · ".join([f"({text(weight)})", *map(_argument, factors)])
        case Known(prop):
            return f"[{text(prop)}]"
        case Fact(name, args):
            return f"[{name} at {', '.join(map(_argument, args))}]"
        case Lemma(name):
            return f"[lemma {name}]"
        case Instance(source, values):
            return f"{_argument(source)} at {', '.join(map(text, values))}"
        case Square(root):
            return f"‖{text(root)}‖²"
        case Gram(vectors):
            return f"[squares of combinations of {len(vectors)} vectors]"
    return text(node)
