"""Writing a file so that a reader, a second run or a failure never meets half of it."""

import os
from pathlib import Path


def write_atomically(path: Path, text: str, *, durable: bool = True) -> None:
    """Replace `path` in one step, making its folder if need be. On any error the earlier file is left as it was.

    `durable` also waits for the disk, so that the same holds after a power cut.
    """
    data = text.encode("utf-8", errors="backslashreplace")  # a file name may hold bytes that are not text
    if path.exists() and not path.is_file():
        path.write_bytes(data)  # a pipe or a device, such as /dev/stdout, must be written to and not replaced
        return
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".verify-{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
