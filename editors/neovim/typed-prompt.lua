-- For Neovim 0.11 or later. Put it in ~/.config/nvim/plugin/.
vim.filetype.add({ extension = { tmpl = 'prompt', j2 = 'jinja', jinja2 = 'jinja' } })
vim.lsp.config('typed_prompt', {
  cmd = { 'typed-prompt', 'lsp' },
  filetypes = { 'prompt', 'jinja', 'markdown', 'text' },
  root_markers = { 'Cargo.toml', 'prompts.lock.json', '.git' },
})
vim.lsp.enable('typed_prompt')
-- Reloads an open preview after each check.
vim.api.nvim_create_autocmd('DiagnosticChanged', {
  callback = vim.schedule_wrap(function() vim.cmd('silent! checktime *.preview') end),
})
