// Times LLVM's in-process encoder on instructions that are already built. It checks nothing.
// Usage: llvm-encode CPU CODE_FILE OUTPUT_FILE. Prints nanoseconds per instruction, and writes what it encoded.
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <fstream>
using namespace llvm;

int main(int, char **argv) {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUDisassembler();
  Triple triple("amdgcn");
  std::string error;
  auto *target = TargetRegistry::lookupTarget(triple, error);
  auto *registers = target->createMCRegInfo(triple);
  MCTargetOptions options;
  auto *subtarget = target->createMCSubtargetInfo(triple, argv[1], "");
  MCContext context(triple, target->createMCAsmInfo(*registers, triple, options), registers, subtarget);
  auto *disassembler = target->createMCDisassembler(*subtarget, context);
  auto *emitter = target->createMCCodeEmitter(*target->createMCInstrInfo(), context);

  std::ifstream input(argv[2], std::ios::binary);
  std::vector<uint8_t> bytes((std::istreambuf_iterator<char>(input)), {});
  std::vector<MCInst> instructions;
  for (uint64_t offset = 0, size; offset < bytes.size(); offset += size) {
    if (!disassembler->getInstruction(instructions.emplace_back(), size, ArrayRef(bytes).slice(offset), offset, nulls())) {
      fprintf(stderr, "LLVM decodes no instruction at offset %zu\n", size_t(offset));
      return 1;
    }
  }

  SmallVector<char, 0> code;
  SmallVector<MCFixup, 4> fixups;
  double best = 1e300;
  for (int round = 0; round < 7; round++) {
    auto start = std::chrono::steady_clock::now();
    size_t count = 0;
    for (; count < 200000; count += instructions.size()) {
      code.clear();
      for (auto &instruction : instructions)
        emitter->encodeInstruction(instruction, code, fixups, *subtarget);
    }
    best = std::min(best, std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count() / count);
  }
  std::ofstream(argv[3], std::ios::binary).write(code.data(), code.size());
  printf("%f\n", best);
}
