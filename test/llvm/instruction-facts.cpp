// Prints what LLVM's instruction tables say of each instruction on the standard input: a line with the registers read,
// those written, the target's flags and the latency. It reads text, because LLVM cannot decode gfx6 and gfx7.
// Usage: instruction-facts PROCESSOR FEATURES
#include <iostream>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCObjectFileInfo.h>
#include <llvm/MC/MCParser/MCAsmParser.h>
#include <llvm/MC/MCParser/MCTargetAsmParser.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>

using namespace llvm;

struct FactPrinter : MCStreamer {
  const MCInstrInfo &table;

  FactPrinter(MCContext &context, const MCInstrInfo &table) : MCStreamer(context), table(table) {}
  bool emitSymbolAttribute(MCSymbol *, MCSymbolAttr) override { return true; }
  void emitCommonSymbol(MCSymbol *, uint64_t, Align) override {}

  void emitInstruction(const MCInst &instruction, const MCSubtargetInfo &subtarget) override {
    auto &description = table.get(instruction.getOpcode());
    std::string reads, writes;
    auto add = [&](std::string &list, MCRegister each) {
      if (each) list += std::string(getContext().getRegisterInfo()->getName(each)) + ' ';
    };
    for (unsigned position = 0; position < instruction.getNumOperands(); position++) {
      auto &operand = instruction.getOperand(position);
      if (operand.isReg()) add(position < description.getNumDefs() ? writes : reads, operand.getReg());
      int tied = description.getOperandConstraint(position, MCOI::TIED_TO);
      if (tied >= 0 && !operand.isReg()) add(reads, instruction.getOperand(tied).getReg());
    }
    for (auto each : description.implicit_uses()) add(reads, each);
    for (auto each : description.implicit_defs()) add(writes, each);
    auto &model = subtarget.getSchedModel();
    auto *timing = model.getSchedClassDesc(description.getSchedClass());
    // A variant's latency depends on the operands, in a way that only the code generator can work out.
    int latency = timing->isValid() && !timing->isVariant() ? model.computeInstrLatency(subtarget, *timing) : 0;
    std::cout << reads << '\t' << writes << '\t' << description.TSFlags << '\t' << latency << '\n';
  }
};

int main(int, char **arguments) {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUAsmParser();
  Triple triple("amdgcn");
  std::string error;
  MCTargetOptions options;
  SourceMgr sources;
  sources.AddNewSourceBuffer(std::move(*MemoryBuffer::getSTDIN()), SMLoc());
  auto *target = TargetRegistry::lookupTarget(triple, error);
  auto *registers = target->createMCRegInfo(triple);
  auto *syntax = target->createMCAsmInfo(*registers, triple, options);
  auto *subtarget = target->createMCSubtargetInfo(triple, arguments[1], arguments[2]);
  auto *table = target->createMCInstrInfo();
  MCContext context(triple, syntax, registers, subtarget, &sources);
  context.setObjectFileInfo(target->createMCObjectFileInfo(context, false));
  FactPrinter printer(context, *table);
  target->createNullTargetStreamer(printer);
  auto *parser = createMCAsmParser(sources, context, printer, *syntax);
  parser->setTargetParser(*target->createMCAsmParser(*subtarget, *parser, *table, options));
  return parser->Run(false);
}
