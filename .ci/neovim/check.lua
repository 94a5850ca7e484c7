-- Edits queens.pl as a user would, and checks the buffer after each thing that the server does.

local PATIENCE = 60000

local function await(what, test)
  assert(vim.wait(PATIENCE, test, 20), "gave up waiting for " .. what)
end

local function text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n")
end

local function go_to(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern) > 0, "the text has no " .. pattern)
end

local function await_diagnostics(count)
  await(count .. " diagnostics", function() return #vim.diagnostic.get(0) == count end)
  return vim.diagnostic.get(0)
end

local function ask(method)
  local parameters = vim.lsp.util.make_position_params(0, "utf-16")
  local _, response = next(assert(vim.lsp.buf_request_sync(0, method, parameters, PATIENCE)))
  return assert(response.result, method .. " gave nothing")
end

local function check()
  assert(vim.bo.filetype == "prolog", "the file was taken for " .. vim.bo.filetype)
  vim.ui.select = function(items, _, choose) choose(items[1], 1) end

  -- The emoji takes four bytes and two UTF-16 units, so a wrong count would move the fix.
  vim.cmd([[%s/    noattack(Queen/    atom('😀'), noattack(Queen/]])
  local right = text()
  vim.cmd([[%s/noattack(Queen/noatack(Queen/]])
  local found = await_diagnostics(1)[1]
  go_to("noatack")
  assert(found.lnum + 1 == vim.fn.line(".") and found.col + 1 == vim.fn.col("."), vim.inspect(found))
  assert(found.message:find("did you mean noattack/3?", 1, true), found.message)
  vim.lsp.buf.code_action()
  await("the name to be mended", function() return text() == right end)
  await_diagnostics(0)

  vim.cmd([[%s/^safe(\[\])\./safe([])/]])
  await_diagnostics(1)
  vim.lsp.buf.code_action()
  await("the full stop", function() return text() == right end)
  await_diagnostics(0)

  go_to("insert(H,L,P)")
  local help = ask("textDocument/hover").contents.value
  assert(help:find("Longer is List with X at some place", 1, true), help)
  assert(#ask("textDocument/documentSymbol") == 5)
  vim.cmd("normal! 3l")
  assert(ask("textDocument/completion").items[1].label == "insert/3")
  vim.lsp.buf.definition()
  await("the jump", function() return vim.fn.getline(".") == "insert(X, [ ], [X])." end)

  vim.lsp.buf.references()
  await("five references", function() return #vim.fn.getqflist() == 5 end)
  vim.cmd("cclose")

  go_to("^noattack")
  vim.lsp.buf.rename("spares")
  local renamed = right:gsub("([^%%] +)noattack", "%1spares"):gsub("\nnoattack", "\nspares")
  await("the rename", function() return text() == renamed end)
end

local has_passed, fault = xpcall(check, debug.traceback)
io.stdout:write(has_passed and "Neovim: all checks passed\n" or fault .. "\n")
vim.cmd(has_passed and "qall!" or "cquit!")
