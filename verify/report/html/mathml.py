"""LaTeX as MathML. Users wrote it, or the names in it, so only known elements and attributes get out."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from html import escape, unescape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup

TOKENS = frozenset({"mi", "mn", "mo", "mtext"})
LAYOUTS = frozenset(
    {"mrow", "mspace", "mfrac", "msqrt", "mroot", "mtable", "mtr", "mtd"}
    | {"msub", "msup", "msubsup", "munder", "mover", "munderover", "mphantom", "menclose"}
)
ATTRIBUTES = frozenset(
    {"accent", "columnalign", "form", "lspace", "mathvariant", "rspace", "stretchy", "width"}
    | {"linethickness", "minsize", "maxsize", "movablelimits", "notation"}
)
SLOT = "\ue000"  # of private use
RELATIONS = frozenset("=≠<≤>≥⟹⟺∧∨⩽⩾≺≻≼≽⪯⪰≈∼∝≡≜≔⇒⇔")
BREAKS = RELATIONS | {"+", "−"}
LIMITED = frozenset({"min", "max", "inf", "sup", "lim", "liminf", "limsup", "argmin", "argmax"})
BARS = frozenset("|‖")
FENCES = frozenset("()[]{}⟨⟩")
# Browsers space these as operators, and latex2mathml leaves them so.
TIGHT = BARS | {"∇", "⊤", "*", "⋆", "∗", "…", "/", "∞"}
LONGEST = 20_000  # characters of LaTeX; nobody reads more, and the JSON has it all


def slot(number: int) -> str:
    """LaTeX for a relation that `mathml` takes from its `slots`."""
    return rf"\text{{{SLOT}{number}}}"


@lru_cache(maxsize=4096)  # a document repeats its symbols, and its hypotheses under each formula
def mathml(latex: str, slots: tuple[Markup, ...] = (), display: bool = True) -> Markup:
    """The formula in pieces, split before its outermost relations and signs so that a narrow page can wrap it."""
    if len(latex) > LONGEST:
        return Markup('<span class="quiet">(a formula of {:,} characters, too long to show)</span>').format(len(latex))
    try:
        root = convert_to_element(latex, display="block" if display else "inline")
        _tidy(root)
        pieces = ["".join(_written(node, slots) for node in piece) for piece in _pieces(root[0])]
    except Exception:  # it has no common error class, and an odd name must not cost the report
        return Markup("<code>{}</code>").format(re.sub(rf"\\text\{{{SLOT}\d+}}", " … ", latex))
    return Markup('<span class="tex">' + "".join(f"<math>{piece}</math>" for piece in pieces) + "</span>")


def _tidy(root: Element) -> None:
    tall = {id(each) for node in root.iter() if node.find("mtable") is not None for each in node}
    for node in root.iter():
        node.text = text = re.sub(r"&#x[0-9A-Fa-f]+;", lambda found: unescape(found[0]), node.text or "")
        if node.tag == "msub" and re.sub(r"&#x\w+;|\s", "", node[0].text or "") in LIMITED:
            node.tag = "munder"
            node[0].set("movablelimits", "true")
        if node.tag in ("msub", "msubsup") and unescape(node[0].text or "") in ("∑", "∏"):
            node.tag = "munder" if node.tag == "msub" else "munderover"  # the browser moves limits that have no room
        if text == "~" and node.tag != "mtext":
            node.text = text = "∼"
        if text in RELATIONS and node.tag == "mi":
            node.tag = "mo"
        if node.tag == "mo" and text in FENCES and not {"fence", "minsize"} & {*node.attrib} and id(node) not in tall:
            node.attrib["stretchy"] = "false"
        if text in TIGHT and node.tag == "mo":
            node.attrib |= {"lspace": "0", "rspace": "0"}
            if text in BARS:
                node.attrib.setdefault("stretchy", "false")
        elif node.tag in ("mi", "mo") and len(text) > 1 and text.isalpha():  # log, tr, max
            node.tag = "mo"
            node.attrib |= {"lspace": "0.15em", "rspace": "0.05em"}
    for node in root.iter():
        for before, sign in zip(list(node), list(node)[1:], strict=False):
            if before.text == ":":
                before.tag = "mo"
                if sign.text == "=":
                    before.text, sign.tag, sign.text = ":=", "mrow", ""
            elif sign.text == "−" and _opens(before):
                sign.attrib |= {"form": "prefix"}


def _opens(node: Element) -> bool:
    text = node.text or ""
    return text.startswith(SLOT) or (node.tag == "mo" and text in BREAKS | {"(", "[", "{", ","})


def _pieces(row: Iterable[Element]) -> list[list[Element]]:
    pieces: list[list[Element]] = [[]]
    depth = 0
    for node in row:
        sign = (node[0] if node.tag in ("msub", "msup") and len(node) else node).text or ""
        depth += (sign in ("(", "[", "{")) - (sign in (")", "]", "}"))
        if pieces[-1] and depth == 0 and node.tag == "mo" and sign in BREAKS and "form" not in node.attrib:
            node.attrib["form"] = "infix"
            pieces.append([])
        elif pieces[-1] and sign.startswith(SLOT):
            pieces.append([])
        pieces[-1].append(node)
    return pieces


def _written(node: Element, slots: Sequence[Markup]) -> str:
    if (text := node.text or "").startswith(SLOT):
        return f'<mtext><span class="slot">{slots[int(text[1:])]}</span></mtext>'
    inside = escape(text) if node.tag in TOKENS else "".join(_written(each, slots) for each in node)
    if node.tag == "mrow" and len(node) == 1:
        return inside
    tag = node.tag if node.tag in TOKENS or node.tag in LAYOUTS else "mrow"
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in node.items() if name in ATTRIBUTES)
    return f"<{tag}{attributes}>{inside}</{tag}>"
