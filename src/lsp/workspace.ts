/* The open documents as sources of the service, which knows a file by its path. */

import { readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, isAbsolute, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { TextDocuments } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { LIMITS } from '../assembler/limits';
import type { IncludeResolver } from '../assembler/options';
import { type OpenSource, openSource } from '../service';
import type { Settings } from './settings';
import { withinTime } from './time-limit';

/** A document's source, or why there is none. */
export type Opened = OpenSource | { readonly file: string; readonly failure: string };

interface Entry {
  readonly opened: Promise<Opened>;
  /** The files that it has read or looked for. */
  readonly dependencies: ReadonlySet<string>;
}

/** One name for a file that has several. */
function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}

/** A document that is not saved anywhere goes by its URI. */
export function pathOf(uri: string): string {
  try {
    return realPath(fileURLToPath(uri));
  } catch {
    return uri;
  }
}

/** A pipe or a device would never end. */
function readRegularFile(path: string): Uint8Array | undefined {
  try {
    const status = statSync(path);
    return status.isFile() && status.size <= LIMITS.sourceBytes ? readFileSync(path) : undefined;
  } catch {
    return undefined;
  }
}

const includes = (outer: Opened, { file }: Opened): boolean =>
  'includedFiles' in outer && outer.includedFiles.includes(file);

export class Workspace {
  /** What relative paths start from. */
  folder: string = process.cwd();
  /** Nothing is assembled before this, since the settings may be on their way. */
  ready: Promise<unknown> = Promise.resolve();
  /** By path. */
  private readonly uris = new Map<string, string>();
  private readonly entries = new Map<string, Entry>();

  constructor(
    private readonly documents: TextDocuments<TextDocument>,
    private readonly settings: () => Settings,
  ) {}

  /** As the editor spells it, where the file is open. */
  uriOf(path: string): string {
    return this.uris.get(path) ?? (isAbsolute(path) ? pathToFileURL(path).href : path);
  }

  versionOf(path: string): number | undefined {
    return this.documents.get(this.uriOf(path))?.version;
  }

  /** After a document has been opened or edited. */
  noteChange(uri: string): void {
    // The library does not check messages.
    if (typeof uri !== 'string') return;
    const path = pathOf(uri);
    this.uris.set(path, uri);
    for (const [each, { dependencies }] of this.entries) if (dependencies.has(path)) this.entries.delete(each);
  }

  noteClosing(uri: string): void {
    for (const [path, each] of this.uris) if (each === uri) this.uris.delete(path);
    this.forgetAll();
  }

  /** After a change of the settings, or on the disk. */
  forgetAll(): void {
    this.entries.clear();
  }

  /** The open documents that no other includes. An included file lacks its target and its macros by itself. */
  async roots(): Promise<Opened[]> {
    await this.ready;
    const all = await Promise.all(Array.from(this.uris.keys(), (path) => this.open(path)));
    return all.filter((each) => !all.some((other): boolean => includes(other, each) && !includes(each, other)));
  }

  /** The sources that a file is a part of. */
  async sourcesWith(path: string): Promise<OpenSource[]> {
    const sources = (await this.roots()).filter((each) => 'problems' in each);
    return sources.filter(({ file, includedFiles }): boolean => file === path || includedFiles.includes(path));
  }

  private open(file: string): Promise<Opened> {
    if (!this.entries.has(file)) {
      const { mcpu: target, mattr: features, defsym: symbols } = this.settings();
      const dependencies = new Set([file]);
      const options = { file, target, features, symbols, include: this.resolver(dependencies), guard: withinTime };
      const opened = openSource(this.textOf(file)!, options).catch((error: Error): Opened => ({
        file,
        failure: error.message,
      }));
      this.entries.set(file, { opened, dependencies });
    }
    return this.entries.get(file)!.opened;
  }

  private textOf(path: string): string | undefined {
    return this.documents.get(this.uriOf(path))?.getText();
  }

  /** It looks where the command would, if that were run in the workspace's folder. */
  private resolver(dependencies: Set<string>): IncludeResolver {
    const directories = ['.', ...this.settings().includeDirectories];
    return (name, from) => {
      for (const directory of isAbsolute(from) ? [...directories, dirname(from)] : directories) {
        const path = realPath(resolve(this.folder, directory, name));
        dependencies.add(path);
        const content = this.textOf(path) ?? readRegularFile(path);
        if (content !== undefined) return { name: path, content };
      }
      return undefined;
    };
  }
}
