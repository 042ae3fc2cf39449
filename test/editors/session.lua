-- What a user does in Neovim. It prints what was seen as JSON.

local function await(what, is_reached)
  assert(vim.wait(20000, is_reached, 10), 'timed out waiting for ' .. what)
end

local function session()
  local seen = {}
  await('a diagnostic', function() return #vim.diagnostic.get(0) > 0 end)
  local diagnostic = vim.diagnostic.get(0)[1]
  seen.underlined = vim.fn.getline(diagnostic.lnum + 1):sub(diagnostic.col + 1, diagnostic.end_col)

  vim.api.nvim_win_set_cursor(0, { diagnostic.lnum + 1, diagnostic.col })
  local hover = vim.lsp.buf_request_sync(0, 'textDocument/hover', vim.lsp.util.make_position_params(0, 'utf-16'), 20000)
  seen.hover = select(2, next(hover)).result.contents.value

  vim.ui.select = function(items, _, choose) choose(items[1], 1) end
  vim.lsp.buf.code_action()
  await('the fix', function() return #vim.diagnostic.get(0) == 0 end)
  vim.cmd('write')

  vim.cmd('normal! G0')
  vim.lsp.buf.definition()
  await('the definition', function() return vim.fn.expand('%:t') ~= 'kernel.s' end)
  seen.definition = vim.fn.expand('%:t') .. ':' .. vim.fn.line('.')
  return seen
end

local ok, seen = pcall(session)
io.stdout:write(vim.json.encode(ok and seen or { failure = seen }))
vim.cmd('qall!')
