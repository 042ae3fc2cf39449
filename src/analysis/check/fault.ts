export interface Fault {
  readonly code: 'unwritten-register' | 'argument-out-of-range' | 'runs-off-end' | 'broken-clause';
  /** Of the instruction, in bytes. */
  readonly offset: number;
  readonly message: string;
  /** The registers that it is about, as an access. */
  readonly registers?: number;
}
