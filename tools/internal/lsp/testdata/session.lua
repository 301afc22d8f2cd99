-- An editing session in headless Neovim: nvim -l session.lua SERVER, in an empty folder.

local function write(path, text)
  vim.fn.writefile(vim.split(text, "\n"), path)
end

write("größe.py", [[
# @ ensures result >= 0
def betrag(x: int) -> int:
    return abs(x)]])

write("my café.py", [[
from größe import betrag


# @ requires 𝑛 >= 0
# @ ensures result == 𝑛
def zählen(𝑛: int) -> int:
    i = 0
    while i < 𝑛:
        i += 1
    return i


# @ ensures result != 0
def falsch(x: int) -> int:
    return x


# @ ensures result >= 0
def nutzer(x: int) -> int:
    return betrag(x)]])

local exit_status
local client = assert(vim.lsp.start({
  name = "veripy",
  cmd = { arg[1], "lsp" },
  root_dir = vim.fn.getcwd(),
  on_exit = function(status)
    exit_status = status
  end,
}, { attach = false }))

local function open(path)
  vim.cmd.edit(vim.fn.fnameescape(path))
  vim.lsp.buf_attach_client(0, client)
  return vim.api.nvim_get_current_buf()
end

local function await(what, condition)
  assert(vim.wait(60000, condition, 5), "never saw " .. what .. " in " .. vim.inspect(vim.diagnostic.get()))
end

local function find(buffer, text)
  return vim.iter(vim.diagnostic.get(buffer)):find(function(d)
    return (d.code .. ": " .. d.message):find(text, 1, true)
  end)
end

local function await_diagnostic(buffer, text)
  await(text, function()
    return find(buffer, text) ~= nil
  end)
  return find(buffer, text)
end

local function await_none(buffer)
  await("the diagnostics go", function()
    return #vim.diagnostic.get(buffer) == 0
  end)
end

local function contains(text, part)
  assert(text:find(part, 1, true), part .. " is not in " .. text)
end

local function hover(buffer, line)
  local replies = assert(vim.lsp.buf_request_sync(buffer, "textDocument/hover", {
    textDocument = { uri = vim.uri_from_bufnr(buffer) },
    position = { line = line - 1, character = 5 },
  }, 60000))
  assert(not replies[client].error, vim.inspect(replies))
  return replies[client].result and replies[client].result.contents.value or "nothing"
end

local function set_line(buffer, line, text)
  vim.api.nvim_buf_set_lines(buffer, line - 1, line, true, { text })
end

-- Opening verifies. Hover gives hypotheses or the counterexample.
local main = open("my café.py")
assert(await_diagnostic(main, "zählen: PROVED").lnum == 5)
contains(await_diagnostic(main, "postcondition").message, "falsch(0)")
contains(hover(main, 6), "Hypotheses")
contains(hover(main, 6), ">= 0")
contains(hover(main, 14), "falsch(0)")
contains(hover(main, 19), "größe.betrag")
contains(hover(main, 7), "nothing")

-- Typing expires the verdicts, and shows admission errors where they are.
set_line(main, 15, '    return len("😀é") + 𝑛icht')
local d = await_diagnostic(main, "nicht")
local marked = vim.api.nvim_buf_get_text(main, d.lnum, d.col, d.end_lnum, d.end_col, {})[1]
assert(marked == "𝑛icht", "marked " .. marked)
assert(not find(main, "PROVED"))
set_line(main, 15, "    return (")
await_diagnostic(main, "syntax-error")
set_line(main, 15, "    return 1")
await_none(main)
contains(hover(main, 6), "no verdict yet")

-- Saving verifies again.
vim.cmd.write()
await_diagnostic(main, "falsch: PROVED")

-- The action inserts what was inferred, and that is proved too.
vim.api.nvim_win_set_cursor(0, { 8, 4 })
vim.lsp.buf.code_action({ apply = true })
await("an invariant", function()
  return vim.api.nvim_buf_get_lines(main, 8, 9, true)[1]:find("^        # @ invariant ") ~= nil
end)
await_none(main)
vim.cmd.write()
await_diagnostic(main, "zählen: PROVED")

-- Editing a dependency expires its callers' verdicts.
local library = open("größe.py")
await_diagnostic(library, "betrag: PROVED")
await_diagnostic(main, "nutzer: PROVED")
set_line(library, 3, "    return x")
await_none(main)
vim.cmd.write()
await_diagnostic(library, "betrag: REFUTED")
await("a verdict on the caller", function()
  return find(main, "nutzer: CONDITIONAL") or find(main, "nutzer: REFUTED")
end)

-- So does a change on disk, even one that the editor does not tell of.
set_line(library, 3, "    return abs(x)")
vim.cmd.write()
await_diagnostic(main, "nutzer: PROVED")
vim.api.nvim_buf_delete(library, {})
hover(main, 6) -- the server has now seen the file close
await("fresh verdicts", function()
  return hover(main, 6):find("PROVED") ~= nil
end)
write("größe.py", "def betrag(x: int) -> int:\n    return x")
assert(not hover(main, 6):find("PROVED"))

vim.lsp.get_client_by_id(client):stop()
await("the server exit", function()
  return exit_status ~= nil
end)
assert(exit_status == 0, "exit status " .. exit_status)
io.write("session complete\n")
