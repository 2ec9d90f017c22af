"""The inferred lines as a context file, for the author to correct and adopt."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from verify.read.formats.blocks import Anchor, Span
from verify.read.infer.declaring import Line
from verify.read.infer.facts import Assuming
from verify.read.infer.symbols import Symbol


@dataclass
class ContextFile:
    """A line is written where it is first needed, and again after its name has meant something else."""

    written: list[str] = field(default_factory=list)
    _anchor: Anchor | None = None
    _comment: str = ""
    _names: dict[Symbol, str] = field(default_factory=dict)
    _assumed: dict[str, frozenset[Symbol]] = field(default_factory=dict)

    def need(self, lines: Sequence[Line], anchor: Anchor, here: Span) -> None:
        texts = {line.text for line in lines}
        ended = frozenset[Symbol]().union(*(names for text, names in self._assumed.items() if text not in texts))
        for line in lines:
            if line.symbol is None:
                if line.text in self._assumed:
                    continue
                self._assumed[line.text] = line.fact.mentions if isinstance(line.fact, Assuming) else frozenset()
            elif self._names.get(line.symbol) != line.text or line.symbol in ended:
                # Declaring a name again drops what was assumed of it.
                self._names[line.symbol] = line.text
                self._assumed = {text: names for text, names in self._assumed.items() if line.symbol not in names}
            else:
                continue
            span = line.fact.place.formula.span._replace(line=line.fact.line) if line.fact else here
            cell = f"cell {span.cell}:" if span.cell else ""
            self._write(
                line.text,
                anchor,
                f"{'stated at' if line.fact else 'from its use at'} {span.file}:{cell}{span.line}",
                here,
            )

    def redefine(self, line: Line, anchor: Anchor, here: Span) -> None:
        """Left as it is, a declared name would make its definition a claim."""
        if line.symbol in self._names:
            self.need([line], anchor, here)

    def skip(self, why: str, anchor: Anchor, here: Span) -> None:
        self._write("skip", anchor, why, here)

    def _write(self, text: str, anchor: Anchor, comment: str, here: Span) -> None:
        if anchor != self._anchor:
            cell = f"cell {anchor.cell} " if here.cell else ""
            self.written += [*([""] if self.written else []), f"at {cell}line {anchor.line}"]
            self._anchor, self._comment = anchor, ""
        comment = " ".join(comment.split())
        self.written += [f"# {comment}", text] if comment != self._comment else [text]
        self._comment = comment
