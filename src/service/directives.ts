/* What an editor says of the directives that people write. docs/source-language.md has them in full. */

import { descriptorFields } from '../object/descriptor-fields';
import type { TargetChoice } from '../target/select';

export interface DirectiveHelp {
  readonly operands: readonly string[];
  readonly meaning: string;
}

const ROWS: readonly (readonly [names: string, operands: string, meaning: string])[] = [
  ['.set .equ', 'name, value', 'Sets a variable, which can be set again.'],
  ['.equiv', 'name, value', 'Sets a variable that cannot be set again.'],
  ['.globl .global .weak .local', 'name', "Sets a symbol's binding."],
  ['.hidden .protected .internal', 'name', "Sets a symbol's visibility."],
  ['.type', 'name, @function or @object', "Sets a symbol's type."],
  ['.size', 'name, bytes', "Sets a symbol's size."],
  ['.extern', 'name', 'Says that another object has the symbol.'],
  ['.comm .lcomm', 'name, bytes, power of alignment', 'Makes a common symbol, or room in .bss.'],
  ['.amdgpu_lds', 'name, bytes, alignment', 'Makes an LDS variable for the linker to place.'],
  ['.reloc', 'offset, type, value', 'Asks for a relocation.'],
  ['.macro', 'name parameters', 'Defines a macro, up to .endm.'],
  ['.endm', '', 'Ends a macro.'],
  ['.exitm', '', 'Leaves the innermost macro or loop.'],
  ['.purgem', 'name', 'Forgets a macro.'],
  ['.altmacro .noaltmacro', '', 'Between these two, a parameter needs no backslash.'],
  ['.rept', 'count', 'Repeats the lines up to .endr.'],
  ['.irp', 'parameter, values', 'Repeats the lines up to .endr for each value.'],
  ['.irpc', 'parameter, characters', 'Repeats the lines up to .endr for each character.'],
  ['.endr', '', 'Ends a loop.'],
  ['.if .elseif', 'value', 'Takes the branch if the value is not 0.'],
  ['.ifeq .ifne .iflt .ifle .ifgt .ifge', 'value', 'Compares the value with 0.'],
  ['.ifdef .ifndef', 'name', 'Tests whether a symbol is defined by now.'],
  ['.ifb .ifnb', 'text', 'Tests whether the rest of the line is blank.'],
  ['.ifc .ifnc .ifeqs .ifnes', 'one, other', 'Compares text, or strings.'],
  ['.else', '', 'Takes the branch if none before it was taken.'],
  ['.endif', '', 'Ends a condition.'],
  ['.include', '"file"', 'Reads a file.'],
  ['.error .warning .print', '"text"', 'Gives a message.'],
  ['.end', '', 'Ends the source.'],
  ['.text .rodata .data .bss', '', 'Switches to that section.'],
  ['.section .pushsection', 'name, "flags", @type', 'Switches to any section.'],
  ['.popsection .previous', '', 'Comes back to an earlier section.'],
  ['.subsection', 'number', 'Switches to another part of the section.'],
  ['.byte .short .long .quad .octa', 'values', 'Writes integers: of 1, 2, 4, 8 and 16 bytes from .byte to .octa.'],
  ['.float .double', 'values', 'Writes floating-point numbers.'],
  ['.ascii', '"text"', 'Writes a string.'],
  ['.asciz .string', '"text"', 'Writes a string and a zero.'],
  ['.uleb128 .sleb128', 'values', 'Writes integers of variable length.'],
  ['.incbin', '"file", skip, count', "Writes a file's bytes."],
  ['.zero .space .skip', 'count, byte', 'Writes so many bytes.'],
  ['.fill', 'count, size, value', 'Writes copies of a value.'],
  ['.org', 'offset, byte', 'Fills up to an offset in the section.'],
  ['.p2align', 'power, byte, most', 'Aligns to a power of two. Code is padded with s_nop 0.'],
  ['.balign .align', 'bytes, byte, most', 'Aligns to a multiple of so many bytes. Code is padded with s_nop 0.'],
  ['.ident', '"text"', 'Adds a line to .comment.'],
  ['.file', 'number "file"', 'Names a file of the line table.'],
  ['.loc', 'file line column', 'Adds a row to the line table.'],
  ['.amdgcn_target', '"amdgcn-amd-amdhsa--processor"', 'Names the processor, and may set xnack and sramecc.'],
  ['.amdhsa_code_object_version', 'version', 'Chooses version 4, 5 or 6 of the code object.'],
  ['.amdhsa_kernel', 'name', "Writes a kernel's descriptor, from the fields up to .end_amdhsa_kernel."],
  ['.end_amdhsa_kernel', '', "Ends a kernel's descriptor."],
  ['.amdgpu_metadata', '', 'Writes the YAML up to .end_amdgpu_metadata as a note.'],
  ['.end_amdgpu_metadata', '', 'Ends the metadata.'],
  ['.amdgpu_hsa_kernel', 'name', 'Marks a symbol as a kernel, for Mesa and PAL.'],
  [
    '.amd_kernel_code_t .end_amd_kernel_code_t',
    '',
    "These enclose the fields of the 256 bytes before a kernel's code.",
  ],
  ['.amdgpu_pal_metadata .end_amdgpu_pal_metadata', '', "These enclose PAL's metadata as YAML."],
];

export const DIRECTIVES: ReadonlyMap<string, DirectiveHelp> = new Map(
  ROWS.flatMap(([names, operands, meaning]) =>
    names.split(' ').map((name) => [name, { operands: operands === '' ? [] : operands.split(', '), meaning }] as const),
  ),
);

/** The fields that a target's kernel descriptor has. */
export function descriptorDirectives(target: TargetChoice): Map<string, DirectiveHelp> {
  const fields = [...descriptorFields(target).values()].filter(({ refusal }): boolean => refusal === undefined);
  return new Map(
    fields.map(({ directive, maximum, initial, derived }) => {
      const range = derived ? '' : `, 0 to ${maximum}`;
      const usual = initial === undefined ? ' It must be given.' : derived ? '' : ` The default is ${initial}.`;
      return [directive, { operands: ['value'], meaning: `A field of the descriptor${range}.${usual}` }];
    }),
  );
}

export const helpFor = (keyword: string, target: TargetChoice | undefined): DirectiveHelp | undefined =>
  DIRECTIVES.get(keyword) ?? (target && descriptorDirectives(target).get(keyword));
