/* The numbers of the DWARF standard that line tables need. */

export const LineOpcode = {
  extended: 0,
  copy: 1,
  advancePc: 2,
  advanceLine: 3,
  setFile: 4,
  setColumn: 5,
  negateStatement: 6,
  setBasicBlock: 7,
  constantAddPc: 8,
  fixedAdvancePc: 9,
  setPrologueEnd: 10,
  setEpilogueBegin: 11,
  setIsa: 12,
} as const;

export const ExtendedOpcode = { endSequence: 1, setAddress: 2, setDiscriminator: 4 } as const;

/** What a column of the tables of directories and files holds. */
export const LineContent = { path: 1, directory: 2, md5: 5, source: 0x2001 } as const;

export const Form = {
  address: 0x01,
  data2: 0x05,
  data4: 0x06,
  data8: 0x07,
  string: 0x08,
  block: 0x09,
  data1: 0x0b,
  stringOffset: 0x0e,
  unsigned: 0x0f,
  sectionOffset: 0x17,
  data16: 0x1e,
  lineStringOffset: 0x1f,
} as const;
