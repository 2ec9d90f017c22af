"""The language server, driven by a real client."""

import json
import shutil
import sys

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("nvim"), reason="needs Neovim")

DOCUMENT = r"""<!-- verify
let a, b \in \mathbb{R}
-->
Déjà 😀 $$(a + b)^2 = a^2 - 2ab + b^2$$

$$a + a = 2a$$
"""
SESSION = """
local seen = {}
local function wait(count)
  assert(vim.wait(300000, function() return #vim.diagnostic.get(0) == count end, 20), "no " .. count .. " findings")
end
local function ask(method, extra)
  local parameters = vim.tbl_extend("force", { textDocument = { uri = vim.uri_from_bufnr(0) } }, extra)
  local _, answer = next(vim.lsp.buf_request_sync(0, method, parameters, 300000))
  return answer.result
end
local ok, problem = pcall(function()
  vim.lsp.buf_attach_client(0, vim.lsp.start_client({ cmd = { vim.env.PYTHON, "-m", "verify", "lsp" } }))
  wait(1)
  local found = vim.diagnostic.get(0)[1]
  seen.severity, seen.marked = found.severity, vim.fn.getline(found.lnum + 1):sub(found.col + 1, found.end_col)
  local at = { line = 3, character = 14 }
  seen.hover = ask("textDocument/hover", { position = at }).contents.value
  local fixes = ask("textDocument/codeAction", { range = { start = at, ["end"] = at }, context = { diagnostics = {} } })
  vim.lsp.util.apply_workspace_edit(fixes[1].edit, "utf-16")
  vim.cmd("write")
  wait(0)
  vim.fn.setline(6, "$$a + a = 3a$$")
  vim.cmd("write")
  wait(1)
  seen.later = vim.diagnostic.get(0)[1].lnum
end)
seen.problem = not ok and problem or nil
vim.fn.writefile({ vim.fn.json_encode(seen) }, "seen.json")
vim.cmd("quitall!")
"""


def test_a_slip_is_marked_explained_and_mended(project):
    project.write("notes.md", DOCUMENT)
    project.write("session.lua", SESSION)
    home = {f"XDG_{kind}_HOME": str(project.folder / "home") for kind in ("CACHE", "DATA", "STATE")}
    project.run(
        "nvim", "--clean", "--headless", "notes.md", "-c", "luafile session.lua", env={"PYTHON": sys.executable, **home}
    )
    seen = json.loads(project.read("seen.json"))
    assert "problem" not in seen, seen["problem"]
    assert (seen["severity"], seen["marked"], seen["later"]) == (1, "(a + b)^2 = a^2 - 2ab + b^2", 5)
    assert "refuted" in seen["hover"]
    assert "read as" in seen["hover"]
    assert "Déjà 😀 $$(a + b)^2 = a^2 + 2ab + b^2$$" in project.read("notes.md")
