export const HELP = `Usage: amdgpu-mc [flags] [FILE]
       amdgpu-mc [flags] -out-dir DIR FILE...
       amdgpu-mc [flags] -filetype=hsaco|bundle FILE...

Assembles and disassembles AMD GPU code, gfx600 to gfx1251. It reads FILE, or standard input where there is
none or it is -. Flags are llvm-mc's, with one dash or two. @FILE reads more arguments from a file.

Target
  -mcpu=NAME          The processor, or a target ID such as gfx90a:xnack-. Without it, the source's
                      .amdgcn_target or the object's header decides. -mcpu=help lists the processors.
  -mattr=+A,-B        Features, such as +wavefrontsize64, +real-true16 and -xnack. -mattr=help lists them.
  -triple=TRIPLE      amdgcn-amd-amdhsa unless this or .amdgcn_target says otherwise.
  -arch=amdgcn        The only architecture.

Output
  -filetype=TYPE      asm    a listing (the default)
                      obj    a relocatable ELF object
                      hsaco  a code object that a GPU runtime loads; several objects and sources are linked
                      bundle an offload bundle of code objects for several processors
                      bin    the raw code; with -disassemble, the input is raw code
                      ts     a TypeScript module of emit calls that gives the same bytes
                      null   nothing but diagnostics
  -o FILE             Where the output goes, in place of standard output. After an error FILE stays as it was.
  -out-dir DIR        Take many files, on all cores, each on its own, into DIR/NAME.hsaco, .o, .bin, .s or .ts.
                      A bad file gets its errors and no output, and the others are still written.
  -show-encoding      List each instruction's bytes; in a disassembly, its address and words.
  -compress=METHOD    Compress a bundle, with zstd or zlib.
  -no-undefined       In linking, refuse a symbol that is left for the loader to supply.
  -fatal-warnings     Make errors of warnings.
  -no-warn            Show no warnings.
  -color[=false]      Colour the diagnostics, or do not. The default is to on a terminal, unless NO_COLOR is set.

Builds
  -MD                 Also write a rule for make and ninja with the included files, to the output's name with .d.
  -MF FILE            Write it here.
  -MT TARGET          Name its target. It can be repeated.
  -MP                 Add an empty rule for each included file, so that make goes on when one is removed.
  -diagnostics-format=json
                      Print each diagnostic as one line of JSON.
  --persistent_worker Serve Bazel's JSON worker protocol: each line of the input is one run of this command.

Assembling
  -assemble           Read source text (the default).
  -I DIRECTORY        Look here for the files of .include and .incbin. It can be repeated.
  -defsym=NAME=VALUE  Define a symbol before the first line. It can be repeated.
  -amdhsa-code-object-version=N
                      4, 5 or 6, for a source without that directive.
  -g                  Give debuggers the lines of the assembly source.
  -dwarf-version=N    2 to 5. -fdebug-compilation-dir, -fdebug-prefix-map and -main-file-name change its paths.
  -long-branches      Reach labels more than 128 KiB away, through islands of s_branch.

Checking and tuning
  -check              Warn at all that is certain to go wrong in a source or an object: missing waits and hazards,
                      unwritten registers, loads past the arguments, paths without an end, and broken clauses.
  -check-hazards      Warn only at each instruction that lacks a wait or wait states.
  -fix-hazards        Insert what is missing. A comment with hazard-ok exempts its line from all three.
  -analyze            Report each kernel's loops, live registers, occupancy and needless waits. With -filetype=asm,
                      -show-encoding, -fix-hazards or -disassemble, write them as comments beside the instructions.

Taking apart
  -disassemble        Read a code object, a bundle, a HIP program or library, or hex (BF810000), and write source.
  -editable           Write instructions and descriptors as text even where they have bits that no text sets.
  -line-numbers       Show the file and line that the code came from.
  -source             Show the text of that line too.
  -kernel=NAME        Take only this kernel, with what it refers to.
  -object=NUMBER      Take this one of a file's code objects. -mcpu and -kernel choose too, and -out-dir takes all.
  -extract            Write the chosen code object as it is.
  -replace NEW        Write a copy of FILE with the code object or source NEW in place of the chosen object.
                      It can be repeated, and NEW must have all the kernels of the object that it replaces.
  -explain            Show the bit fields of each instruction, of source or, with -disassemble, of bytes.

Asking
  -list               List the processors or, with -mcpu, that processor's mnemonics.
  -list FILE          List the code objects in a file, and each kernel's resources.
  -describe MNEMONIC  Show which processors have an instruction, and its operands, modifiers and aliases.
  -json               Answer -analyze, -explain, -list and -describe in JSON.
  -lsp                Be an editor's language server, on standard input and output. -mcpu, -mattr, -I and
                      -defsym give it its first settings.
  -help               Show this text.
  -version            Show the version.

Examples
  echo 'v_add_f32 v0, 1.0, v1' | amdgpu-mc -mcpu=gfx942 -show-encoding
  amdgpu-mc -mcpu=gfx1100 -filetype=hsaco -o kernel.hsaco kernel.s
  amdgpu-mc -disassemble kernel.hsaco
  amdgpu-mc -list librocrand.so

The exit status is 0, or 1 after any error.
`;
