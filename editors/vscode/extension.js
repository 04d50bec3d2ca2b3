// Starts `typed-prompt lsp`, which does all the work.
const vscode = require('vscode');
const { LanguageClient } = require('vscode-languageclient/node');

/** @param {vscode.ExtensionContext} context */
exports.activate = async ({ subscriptions }) => {
  const command = vscode.workspace.getConfiguration('typed-prompt').get('path', 'typed-prompt');
  const documentSelector = [{ scheme: 'file', pattern: '**/*.{tmpl,j2,jinja,jinja2,md,txt}' }];
  const client = new LanguageClient('typed-prompt', { command, args: ['lsp'] }, { documentSelector });
  const preview = async () => {
    const uri = vscode.window.activeTextEditor?.document.uri.toString();
    await vscode.commands.executeCommand('typed-prompt.preview', uri);
  };
  subscriptions.push(client, vscode.commands.registerCommand('typed-prompt.showPreview', preview));
  await client.start().catch(() => {
    const help = 'Install it, or give its path in the setting `typed-prompt.path`.';
    vscode.window.showErrorMessage(`Cannot run \`${command} lsp\`. ${help}`);
  });
};
