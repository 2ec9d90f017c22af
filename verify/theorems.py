"""The bundled theorem modules, whatever a project's own folders are called: `verify.theorems.descent_lemma`."""

from verify.claims.settings import BUNDLED

__path__ = [str(BUNDLED)]
