"""How soon after a save the editor hears of one edited formula in a long document, beside a whole `verify check`.

python -m benchmarks.editor
"""

import asyncio
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from lsprotocol import types
from pygls.lsp.client import LanguageClient

from benchmarks.gate import document, seconds

FORMULAS, FALSE, SAVES = 100, 10, 5


async def waits(path):
    client, findings, uri = LanguageClient("benchmark", "1"), asyncio.Queue(), path.as_uri()
    client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda told: findings.put_nowait(len(told.diagnostics)))

    async def until(count):
        started = perf_counter()
        while await findings.get() != count:
            pass
        return perf_counter() - started

    await client.start_io(sys.executable, "-m", "verify", "lsp", cwd=path.parent)
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    client.text_document_did_open(types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "markdown", 1, "")))
    found = [await until(FALSE)]
    for save in range(1, SAVES + 1):
        await asyncio.sleep(1)
        path.write_text(path.read_text().replace("= a^2 + 2", "= a^2 - 2", 1))
        client.text_document_did_save(types.DidSaveTextDocumentParams(types.TextDocumentIdentifier(uri)))
        found.append(await until(FALSE + save))
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    return found


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        (path := Path(folder, "long.md").resolve()).write_text(document(FORMULAS))
        first, second = (seconds(folder, "-m", "verify", "check", "long.md") for _ in range(2))
        print(
            f"verify check: {first:.1f} s, and {second:.1f} s again from the cache ({first / second:.1f} times as fast)"
        )
        opening, *saves = asyncio.run(waits(path))
        print(f"editor: {opening:.1f} s for all, {median(saves):.2f} s after a save (at most {max(saves):.2f} s)")
