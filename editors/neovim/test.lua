-- Drives the server through Neovim's own client, in the workspace that prompt-cli's tests write.
vim.cmd('filetype on')
dofile(vim.fs.dirname(arg[0]) .. '/typed-prompt.lua')
local prompts = arg[1]

local function same(actual, expected)
  assert(vim.deep_equal(actual, expected), vim.inspect(actual) .. ' is not ' .. vim.inspect(expected))
end

local function eventually(read, expected)
  vim.wait(20000, function() return vim.deep_equal(read(), expected) end, 10)
  same(read(), expected)
end

local function open(file)
  vim.cmd.edit(file)
  eventually(function() return #vim.lsp.get_clients({ bufnr = 0 }) end, 1)
  return vim.api.nvim_get_current_buf()
end

local function line(number) return vim.fn.getline(number) end

-- The text under each mark.
local function marked(buffer)
  return function()
    return vim.tbl_map(function(mark)
      return vim.api.nvim_buf_get_text(buffer, mark.lnum, mark.col, mark.end_lnum, mark.end_col, {})[1]
    end, vim.diagnostic.get(buffer))
  end
end

local function first_message() return (vim.diagnostic.get(0)[1] or { message = '' }).message end

local function go_to(text, offset)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search('\\V' .. text, 'c') > 0, text)
  vim.fn.cursor(0, vim.fn.col('.') + offset)
end

local function ask(method)
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  local answer = assert(client:request_sync('textDocument/' .. method, params, 20000, vim.fn.bufnr()))
  assert(not answer.err, vim.inspect(answer.err))
  return answer.result
end

local function act(kind)
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.kind == kind end })
end

local function labels() return vim.tbl_map(function(item) return item.label end, ask('completion')) end

local function defined_at()
  local found = ask('definition')
  local path = vim.uri_to_fname(found.uri)
  return { vim.fs.basename(path), vim.trim(vim.fn.readfile(path)[found.range.start.line + 1]) }
end

-- A mistake after an emoji, in a file with CRLF and a byte order mark.
local default = prompts .. '/plan.tmpl'
local saved = '\239\187\191' .. table.concat(vim.fn.readfile(default), '\r\n') .. '\r\n'
local file = assert(io.open(default, 'wb'))
file:write(saved)
file:close()
local plan = open(default)
same({ vim.bo.fileformat, vim.bo.bomb }, { 'dos', true })
vim.fn.setline(4, '🎯 Goal: <<.Gaol>>')
eventually(marked(plan), { 'Gaol' })
go_to('Gaol', 0)
act('quickfix')
eventually(function() return line(4) end, '🎯 Goal: <<.Goal>>')
eventually(marked(plan), {})

go_to('.Goal', 2)
same(ask('hover').contents.value, '`Goal`: `text`\n\nWhat the user asked for.')
same(defined_at(), { 'lib.rs', 'goal: String,' })
eventually(function()
  return vim.tbl_map(function(token) return token.type end, vim.lsp.semantic_tokens.get_at_pos(0) or {})
end, { 'property' })
go_to('task.tmpl', 2)
same(defined_at()[1], 'task.tmpl')

-- Completion in a loop, and then the guard that the completed field needs.
vim.fn.append(5, '😀 <<.>>')
go_to('<<.>>', 3)
same(labels(), { 'Title', 'Owner' })
vim.lsp.util.apply_text_edits({ ask('completion')[2].textEdit }, plan, 'utf-16')
eventually(marked(plan), { '.Owner' })
act('quickfix')
eventually(function() return line(6) end, '😀 <<if ne .Owner nil>><<.Owner>><<end>>')
eventually(marked(plan), {})

-- A partial has the types of its caller, and its unsaved mistakes show there too.
local task = open(prompts .. '/task.tmpl')
vim.fn.setline(1, '<<.Titel>>')
eventually(marked(task), { 'Titel' })
eventually(marked(plan), { 'task.tmpl' })
vim.fn.setline(1, '<<.Title>>')
eventually(marked(plan), {})
act('source')
eventually(function() return { line(1), line(2) } end, { '[system]', 'You plan the work of a small team.' })
local preview = vim.fn.bufnr()
vim.cmd.vsplit(default)
vim.fn.setline(2, 'You plan.')
eventually(function() return vim.fn.getbufline(preview, 2)[1] end, 'You plan.')

open(prompts .. '/review.j2')
go_to('task.title', 5)
same(labels(), { 'title', 'owner' })
go_to('{{ line', 4)
same(defined_at(), { 'review.j2', line(1) })

-- An override, linked from outside the package, follows the manifest as that changes, goes and comes back.
vim.fn.mkdir('live')
vim.fn.writefile({ '<<.Aim>>' }, 'wording.txt')
vim.uv.fs_symlink('../wording.txt', 'live/Plan.tmpl')
local override = open('live/Plan.tmpl')
eventually(marked(override), { 'Aim' })
local manifest = vim.fn.readfile('app/prompts.lock.json')
vim.fn.delete('app/prompts.lock.json')
eventually(function() return first_message():match('UPDATE_PROMPT_MANIFEST') end, 'UPDATE_PROMPT_MANIFEST')
vim.fn.writefile({ '{' }, 'prompts.lock.json')
eventually(function() return first_message():match('cannot be read') end, 'cannot be read')
vim.fn.writefile(vim.tbl_map(function(text)
  return (text:gsub('"goal"', '"aim"'):gsub('%.Goal', '.Aim'))
end, manifest), 'prompts.lock.json')
eventually(function() return #vim.diagnostic.get(0, { severity = { min = 'INFO', max = 'INFO' } }) end, 0)
eventually(function() return #vim.diagnostic.get(0, { severity = 'ERROR' }) end, 0)
