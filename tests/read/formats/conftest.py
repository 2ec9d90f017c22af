import pytest

from verify.read.formats.blocks import ContextLine, Formula, Problem
from verify.read.formats.files import read_blocks
from verify.read.tex.tokens import spell


@pytest.fixture
def blocks(tmp_path):
    """The blocks of a document with this text, beside other files."""

    def read(text, name="main.tex", files=None):
        for file, content in {name: text, **(files or {})}.items():
            (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / file).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_blocks(tmp_path / name)

    return read


@pytest.fixture
def found(blocks):
    """All but the prose, in short: [a display], an inline formula, %a context line and !a fault."""

    def shown(block):
        match block:
            case Formula(error="", tokens=tokens):
                spelled = spell([token for token in tokens if not token.text.startswith(r"\begin{equation")])
                return f"[{spelled}]" if block.display else spelled
            case Formula(error=cause) | Problem(cause=cause):
                return f"!{cause.partition(' (line')[0]}"
            case ContextLine(text=text):
                return f"%{text.strip()}"

    return lambda *arguments: " ; ".join(filter(None, map(shown, blocks(*arguments))))
