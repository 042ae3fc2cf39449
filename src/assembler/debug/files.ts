import type { LineFile } from '../../object/dwarf/write-lines';

/** The directories and files of a line table. */
export class FileTable {
  /** Each with its number, from 1. */
  readonly directories = new Map<string, number>();
  readonly files = new Map<number, LineFile>();

  constructor(public compilationDirectory: string) {}

  /** File 0 names the compilation, and keeps its path whole. */
  add(number: number, directory: string, path: string, more: Pick<LineFile, 'md5' | 'source'> = {}): void {
    if (number === 0) {
      if (directory !== '') this.compilationDirectory = directory;
      return void this.files.set(0, { name: path, directory: 0, ...more });
    }
    const own = directory === this.compilationDirectory ? '' : directory;
    const slash = own === '' && !path.endsWith('/') ? path.lastIndexOf('/') : -1;
    const folder = slash < 0 ? own : path.slice(0, slash) || '/';
    if (folder !== '' && !this.directories.has(folder)) this.directories.set(folder, this.directories.size + 1);
    this.files.set(number, {
      name: path.slice(slash + 1) || '<stdin>',
      directory: this.directories.get(folder) ?? 0,
      ...more,
    });
  }

  /** The first number that is left out below a higher one. */
  get missing(): number | undefined {
    const count = this.files.size - Number(this.files.has(0));
    for (let number = 1; number <= count; number++) if (!this.files.has(number)) return number;
    return undefined;
  }

  /** By number. The first file stands in for a file 0 that is not given. */
  list(): LineFile[] {
    const length = this.files.size + Number(!this.files.has(0));
    return Array.from({ length }, (_, number) => this.files.get(number) ?? this.files.get(1)!);
  }
}
