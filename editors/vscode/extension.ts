/* Starts `amdgpu-mc -lsp`, which does all the work. */

import { workspace } from 'vscode';
import { LanguageClient } from 'vscode-languageclient/node';

let client: LanguageClient | undefined;

export async function activate(): Promise<void> {
  const path = workspace.getConfiguration('amdgpuServer').get<string>('path') || 'amdgpu-mc';
  // On Windows npm installs the command as a batch file, which only a shell runs.
  const shell = process.platform === 'win32';
  client = new LanguageClient(
    'amdgpu-mc',
    { command: shell ? `"${path}"` : path, args: ['-lsp'], options: { shell } },
    {
      documentSelector: ['file', 'untitled'].map((scheme) => ({ scheme, language: 'amdgpu' })),
      synchronize: {
        configurationSection: 'amdgpu',
        fileEvents: workspace.createFileSystemWatcher('**/*.{s,S,asm,inc}'),
      },
    },
  );
  await client.start();
}

export const deactivate = (): Promise<void> | undefined => client?.stop();
