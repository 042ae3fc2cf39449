import {
  checkKernelDirective,
  DESCRIPTOR_ENTRY_OFFSET,
  DESCRIPTOR_SIZE,
  packKernelDescriptor,
} from '../object/descriptor';
import { descriptorFields } from '../object/descriptor-fields';
import { type Section, SectionType, SymbolType, Visibility } from '../object/model';
import { Binary } from '../syntax/expression';
import { type Integer, Operator } from '../syntax/integer';
import { quoteName } from '../syntax/name';
import { SourceError } from '../syntax/source-error';
import { nearest } from '../target/suggest';
import type { Assembler } from './assembler';
import type { Position } from './frame';
import type { SourceSymbol, SymbolTerm } from './symbols';

interface Setting {
  readonly value: SymbolTerm;
  readonly position: Position;
}

/** An `.amdhsa_kernel` block. */
interface KernelBlock {
  readonly code: SourceSymbol;
  readonly position: Position;
  readonly settings: Map<string, Setting>;
  /** Whether one of its lines had an error, after which a missing setting is no news. */
  faulty: boolean;
}

interface Descriptor extends KernelBlock {
  readonly section: Section;
  readonly offset: number;
  readonly end: Position;
}

/** Reads `.amdhsa_kernel` blocks. Their values may depend on later lines, so descriptors are packed at the end. */
export class Kernels {
  open: KernelBlock | undefined = undefined;
  private readonly descriptors: Descriptor[] = [];

  constructor(private readonly assembler: Assembler) {}

  begin(at: number): void {
    const { assembler } = this;
    const { scanner, name, symbols } = assembler;
    this.reportUnclosed();
    const nameAt = scanner.tokenStart();
    const code = symbols.obtain(name.expect(scanner, 'expected the name of the kernel'), nameAt);
    this.open = { code, position: assembler.keep(nameAt), settings: new Map(), faulty: false };
    if (assembler.system !== 'amdhsa') {
      throw new SourceError(at, 'directive only supported for amdhsa OS: use -triple=amdgcn-amd-amdhsa');
    }
  }

  /** Reads an `.amdhsa_*` line of the open block. As for llvm-mc, another may follow on the same line. */
  setting(block: KernelBlock, directive: string, at: number): void {
    const { assembler } = this;
    const { target, scanner } = assembler;
    const { faulty } = block;
    block.faulty = true;
    if (block.settings.has(directive)) throw new SourceError(at, '.amdhsa_ directives cannot be repeated');
    const refusal = checkKernelDirective(target, directive);
    if (refusal) {
      const known = descriptorFields(target);
      const [near] = known.has(directive) ? [] : nearest(directive, known.keys());
      throw new SourceError(at, near ? `${refusal}; did you mean ${near}?` : refusal);
    }
    const position = assembler.keep(scanner.tokenStart());
    block.settings.set(directive, { value: assembler.expression(), position });
    block.faulty = faulty;
  }

  /** Refuses an instruction in the open block, whose end was probably left out. */
  interrupt(at: number): never {
    this.open = undefined;
    throw new SourceError(at, 'expected .amdhsa_ directive or .end_amdhsa_kernel');
  }

  end(at: number): void {
    const { assembler, open: block } = this;
    const { sections, symbols, scope } = assembler;
    if (!block) throw new SourceError(at, '.end_amdhsa_kernel without .amdhsa_kernel');
    this.open = undefined;
    const { code } = block;
    const { section, offset } = sections.current;
    const symbol = symbols.obtainByText(`${code.name}.kd`, at);
    if (symbol.kind !== 'undefined') throw new SourceError(at, `symbol '${symbol.name}' is already defined`);
    if (section.type === SectionType.nobits) throw new SourceError(at, `a descriptor cannot stand in ${section.name}`);
    const end = assembler.keep(at);
    sections.fill(DESCRIPTOR_SIZE, 0, 1, at);
    Object.assign(symbol, { kind: 'label', section, offset });

    const attributes = code.describe();
    Object.assign(symbol.declare(), {
      binding: code.binding,
      visibility: attributes.visibility,
      type: SymbolType.object,
      size: { value: DESCRIPTOR_SIZE, position: end },
    });
    // The linker can only work out the distance to the code if no other object can stand in for it.
    if (attributes.visibility === Visibility.default) attributes.visibility = Visibility.protected;
    const entry = new Binary(Operator.subtract, scope.referTo(code, 'rel64'), scope.referTo(symbol, undefined));
    assembler.addFixup('data', offset + DESCRIPTOR_ENTRY_OFFSET, 8, entry, at);
    this.descriptors.push({ ...block, section, offset, end });

    if (!assembler.listing) return;
    assembler.list(`.amdhsa_kernel ${quoteName(code.name)}`);
    for (const [directive, { value }] of block.settings) assembler.list(`\t${directive} ${value}`);
    assembler.list('.end_amdhsa_kernel');
  }

  reportUnclosed(): void {
    if (this.open) this.assembler.reporter.error(this.open.position, 'this .amdhsa_kernel has no .end_amdhsa_kernel');
  }

  /** Writes each descriptor into its section, which is closed. */
  pack(): void {
    const { reporter, registerUse, target } = this.assembler;
    const used = registerUse.ofKernels(new Set(this.descriptors.map(({ code }) => code)));
    for (const descriptor of this.descriptors) {
      const { code, position, settings, section, offset, end } = descriptor;
      if (code.kind === 'undefined') {
        reporter.report('warning', position, `the kernel has no code: there is no label '${code.name}'`);
      }
      const values = this.valuesOf(descriptor);
      if (!values) continue;
      const { bytes, problems } = packKernelDescriptor(target, values, used.get(code));
      section.bytes.set(bytes, offset);
      for (const { severity, directive, message } of problems) {
        reporter.report(severity, settings.get(directive ?? '')?.position ?? end, message);
      }
    }
  }

  private valuesOf({ settings, faulty }: Descriptor): Map<string, Integer> | undefined {
    const { evaluator, reporter } = this.assembler;
    const values = new Map<string, Integer>();
    for (const [directive, { value, position }] of settings) {
      const evaluation = evaluator.evaluate(value, position.at);
      if (evaluation.constant !== undefined) values.set(directive, evaluation.constant);
      else reporter.error(position, `directive should have resolvable expression: ${evaluation.cause}`);
    }
    return faulty || values.size < settings.size ? undefined : values;
  }
}
