-- Neovim as a client of `rolecall lsp`, set up as the manual says, and the steps that a user takes in it.

local PATIENCE = 90000
local M = {}

-- The manual's own block, so that what it says is what runs.
local manual = table.concat(vim.fn.readfile(vim.env.MANUAL), "\n")
assert(load(manual:match("```lua\n(.-)```")))()
vim.lsp.config("rolecall", { cmd = { vim.env.ROLECALL, "lsp" } })
vim.cmd("filetype on")

function M.eventually(what, holds)
  assert(vim.wait(PATIENCE, holds, 20), "waited in vain for " .. what .. ": " .. vim.inspect(vim.diagnostic.get()))
end

function M.same(actual, expected)
  assert(vim.deep_equal(actual, expected), vim.inspect(actual) .. " is not " .. vim.inspect(expected))
end

function M.has(text, part)
  assert(text:find(part, 1, true), "no `" .. part .. "` in:\n" .. text)
end

function M.text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n")
end

function M.type(text)
  vim.api.nvim_buf_set_lines(0, 0, -1, true, vim.split(text, "\n"))
end

function M.open(path, text)
  vim.cmd.edit({ args = { path }, bang = true })
  M.eventually("the server", function()
    M.client = vim.lsp.get_clients({ bufnr = 0 })[1]
    return M.client ~= nil and M.client.initialized
  end)
  if text then
    M.type(text)
  end
end

--- Puts the cursor on the first place of `text`, or so many bytes into it.
function M.point(text, bytes)
  local before = M.text():sub(1, assert(M.text():find(text, 1, true), text) - 1 + (bytes or 0))
  local lines = vim.split(before, "\n")
  vim.o.virtualedit = "onemore"
  vim.api.nvim_win_set_cursor(0, { #lines, #lines[#lines] })
end

--- The result of a request about the cursor, and its error.
function M.ask(method, more)
  local params = vim.tbl_extend("force", vim.lsp.util.make_position_params(0, "utf-16"), more or {})
  local whole = method:find("^workspace") and method or "textDocument/" .. method
  local reply = assert(M.client:request_sync(whole, params, PATIENCE, vim.api.nvim_get_current_buf()))
  return reply.result, reply.err
end

function M.column(items, key)
  return vim.tbl_map(function(item) return item[key] end, items)
end

--- Waits until exactly these texts are underlined.
function M.underlined(expected)
  M.eventually(vim.inspect(expected), function()
    local marked = vim.tbl_map(function(it)
      local ok, lines = pcall(vim.api.nvim_buf_get_text, 0, it.lnum, it.col, it.end_lnum, it.end_col, {})
      return ok and lines[1]
    end, vim.diagnostic.get(0))
    return vim.deep_equal(marked, expected)
  end)
end

--- Applies the first fix of the text `wrong`.
function M.fix(wrong)
  M.point(wrong, 1)
  local line = vim.api.nvim_win_get_cursor(0)[1] - 1
  local given = vim.tbl_map(function(it) return it.user_data.lsp end, vim.diagnostic.get(0, { lnum = line }))
  local fixes = M.ask("codeAction", { range = given[1].range, context = { diagnostics = given } })
  vim.lsp.util.apply_workspace_edit(fixes[1].edit, "utf-16")
end

--- What is offered at the end of `text`.
function M.offers(text)
  M.point(text, #text)
  return M.column(M.ask("completion").items, "label")
end

function M.rename(text, name)
  M.point(text)
  local edit, refusal = M.ask("rename", { newName = name })
  if edit then
    vim.lsp.util.apply_workspace_edit(edit, "utf-16")
  end
  return refusal and refusal.message
end

--- Follows the name to its definition, and gives that line.
function M.follow(text)
  M.point(text)
  local found = M.ask("definition")
  vim.lsp.util.show_document(found[1] or found, "utf-16", { focus = true })
  return vim.api.nvim_get_current_line()
end

function M.hover(text)
  M.point(text)
  local found = M.ask("hover")
  return found and found.contents.value or ""
end

--- Waits until Neovim colours `text` as this type of token.
function M.coloured(text, kind)
  M.point(text)
  M.eventually(text .. " as a " .. kind, function()
    return M.column(vim.lsp.semantic_tokens.get_at_pos() or {}, "type")[1] == kind
  end)
end

function M.format()
  M.eventually("formatting", function() return M.client:supports_method("textDocument/formatting", 0) end)
  vim.lsp.buf.format({ timeout_ms = PATIENCE })
  return M.text()
end

return M
