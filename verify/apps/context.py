"""`verify context`: the lines that were inferred for a document."""

import sys
from pathlib import Path

from verify.claims.settings import Settings, UsageError
from verify.read import DocumentError
from verify.read.document import inferred_context
from verify.terms.stack import deeply


def run(document: Path, settings: Settings) -> int:
    try:
        lines = deeply(inferred_context, document, settings.context_of(document))
    except DocumentError as error:
        raise UsageError(str(error)) from None
    sys.stdout.write("".join(f"{line}\n" for line in lines or ["# Nothing was inferred."]))
    return 0
