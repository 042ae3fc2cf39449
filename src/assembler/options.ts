import type { MendOptions } from '../hazards/fix/fixer';
import type { Diagnostic } from './diagnostic';

/** Source text, or its UTF-8 bytes. */
export type Source = string | Uint8Array;

/**
 * Finds the file that `.include` or `.incbin` names, or returns nothing. `from` is the name of the file that asks.
 * Diagnostics call the file by the returned `name`, or else as the source does.
 */
export type IncludeResolver = (name: string, from: string) => Source | { name: string; content: Source } | undefined;

/** For what `.file`, `.loc` and `.cfi_*` write, and for `-g`. */
export interface DebugOptions {
  /** `-g`: describes the lines and labels of the assembly source, unless it has a `.file` with a number. */
  readonly lines?: boolean;
  /** Of DWARF. It is 4 unless this or a `.file 0` says otherwise. */
  readonly version?: 2 | 3 | 4 | 5;
  /** What relative paths start from. */
  readonly directory?: string;
  /** What `lines` calls the source, in place of `fileName`. */
  readonly mainFile?: string;
  /** Replaces the start of each path. */
  readonly prefixMap?: Readonly<Record<string, string>>;
}

export interface AssembleOptions extends MendOptions {
  /**
   * `obj` (the default) is a relocatable ELF file, `hsaco` a code object that a runtime loads, and `bin` the code
   * alone. `asm` gives a listing, and `null` only diagnostics.
   */
  readonly output?: 'obj' | 'hsaco' | 'bin' | 'asm' | 'null';
  /** Whether to give a warning for every finding of `-check`: missing waits and hazards, and the faults of kernels. */
  readonly check?: boolean;
  /** What diagnostics call the source. */
  readonly fileName?: string;
  /** Whether the listing has each instruction's bytes. It gives a listing beside any other output too. */
  readonly showEncoding?: boolean;
  readonly include?: IncludeResolver;
  /** Symbols that are defined before the first line, as by `--defsym`. */
  readonly symbols?: Readonly<Record<string, number | bigint>>;
  /** The operating system of the triple. Without it `.amdgcn_target` decides, and else it is `amdhsa`. */
  readonly system?: 'amdhsa' | 'amdpal' | 'mesa3d' | 'none';
  /** Whether to fill in the result's `lines` and `labels`. */
  readonly lineMap?: boolean;
  /** For a source without `.amdhsa_code_object_version`. The default is 6. */
  readonly codeObjectVersion?: 4 | 5 | 6;
  /** Makes errors of all warnings, or drops them. */
  readonly warnings?: 'error' | 'ignore';
  readonly debug?: DebugOptions;
}

/** An instruction, and the line that it came from. */
export interface MappedLine {
  /** In the source itself, from 1: for an instruction of a macro or an included file, the line that brought it in. */
  readonly line: number;
  readonly section: string;
  readonly offset: number;
  readonly bytes: Uint8Array;
}

export interface MappedLabel {
  readonly name: string;
  readonly section: string;
  readonly offset: number;
}

export interface AssembleResult {
  /** Whether there was no error. */
  readonly ok: boolean;
  /** The object or the code. Empty after an error, and for `asm` and `null`. */
  readonly bytes: Uint8Array;
  /** For `asm` or `showEncoding`: every statement that has no error. */
  readonly listing: string;
  /** What `.print` printed. */
  readonly printed: string;
  readonly diagnostics: readonly Diagnostic[];
  readonly lines: readonly MappedLine[];
  readonly labels: readonly MappedLabel[];
}
