"""What has a tree and no term, each with the words that say so."""

from __future__ import annotations

from verify.read import vocabulary as v
from verify.read.errors import PastLimit, Undeclared, Unreadable
from verify.read.syntax import tree as t
from verify.read.syntax.commands import unknown_macro
from verify.read.syntax.parser import unexpected

NOT_CHECKED = {
    "optimisation problems": "argmin argmax arg sup inf",
    "contour integrals": "oint",
    "upper and lower limits": "limsup liminf",
    "operations on sets": "cup cap setminus bigcup bigcap uplus sqcup emptyset varnothing",
    "Kronecker and tensor products": "otimes bigotimes",
    "remainders": "bmod pmod mod",
    "statements that something exists": "exists",
}
CAUSES = {
    **{command: f"{what} are not checked" for what, names in NOT_CHECKED.items() for command in v.commands(names)},
    v.DOTS: r"dots are informal; write \sum or \prod",
    **dict.fromkeys(v.commands("pm mp"), "± is read only in an equation or an inequality"),
    r"\infty": "infinity is not a value",
}
STATISTICS = (r"\mathbb{E}", r"\mathbb{P}", r"\mathcal{O}", r"\mathrm{Var}", r"\mathrm{Cov}")
OF_STATISTICS = "orders of growth, and expectations written in this way, are not checked"


def refusal(tree: t.Tree) -> Unreadable:
    """Why this part cannot stand where a term is expected."""
    match tree:
        case t.Unparsed(cause, at):
            return (PastLimit if tree.is_past_limit else Unreadable)(cause, at)
        case t.Missing():
            return Unreadable("an expression is missing", tree.start)
        case t.Postfix():
            what = "factorials" if tree.tokens[-1].text == "!" else "percentages"
            return Unreadable(f"{what} are not checked", tree.tokens[-1])
        case t.Listed(_, signs) if signs[0].text in ("|", r"\|"):
            return Unreadable("a bar is never closed, or is that of a conditional, which is not checked", signs[0])
        case t.Listed(_, signs) | t.Related(_, signs):
            return unexpected(signs[0])
    return Unreadable(CAUSES[tree.start.text], tree.start) if tree.start.text in CAUSES else unexpected(tree.start)


def root_cause(error: Unreadable, tree: t.Tree) -> Unreadable:
    """What to tell the author first. Declaring a name is no use while a macro or an integral is in the way."""
    if isinstance(error, PastLimit):
        return error
    if (macro := unknown_macro(tree.tokens)) is not None:
        return Unreadable(f"{macro.text} is an unknown macro: neither the document nor LaTeX defines it", macro)
    for part in t.subtrees(tree) if isinstance(error, Undeclared) else ():
        is_named = isinstance(part, t.Operator | t.Command) and part.start.text in CAUSES
        if isinstance(part, t.Postfix) or (is_named and part.start.text not in (v.DOTS, r"\infty")):
            return refusal(part)
    return error
