"""x_1 and x_n beside a vector x of n entries. They may as well be other vectors, unless the formula shows otherwise."""

from __future__ import annotations

from verify import terms as t
from verify.read import vocabulary as v
from verify.read.elaborate.cursor import Cursor
from verify.read.elaborate.progressions import linear
from verify.read.syntax.names import Name, names_in
from verify.read.syntax.parser import parse
from verify.read.tex.tokens import texts


def is_component(p: Cursor, name: Name, index: t.Term, size: t.Dim) -> bool:
    """It is one if dots run up to x_n, or if an x_k is squared, which a vector cannot be."""
    form = linear(index)
    is_numbered = isinstance(index, t.Num) and index.value >= 1 and index.value.denominator == 1
    if not isinstance(size, t.Sym) or not (is_numbered or (form.keys() <= {size, t.ONE} and form.get(size) == 1)):
        return False
    same = [each for each in names_in(parse(p.notes.whole)) if texts(each.head) == texts(name.head)]
    labels = [{script.label for script in each.scripts} for each in same]
    numbered = [each for each in labels if any(label[0] == "_" and label[1:].isdigit() for label in each)]
    is_listed = v.DOTS in texts(p.notes.whole) and any(f"_{size.name}" in each for each in labels)
    if any(r"^\top" in each or "^T" in each for each in numbered):
        return False
    if not is_listed and not (is_numbered and any("^2" in each for each in numbered)):
        return False
    if not is_listed and index is not t.ONE:
        p.notes.implied.append(t.rel(size, ">=", index))
    p.notes.by_convention(f"{Name(name.head)} with a number below it was read as an entry of the vector")
    return True
