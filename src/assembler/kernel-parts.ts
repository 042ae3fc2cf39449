/* What a whole kernel needs beyond its instructions. It is loaded in one piece, since Node pays for every file. */

export { unlinkedKernels, prepareForLoading } from '../object/launch';
export { writeSharedObject } from '../object/link';
export { withPlainSymbols } from '../object/plain-symbols';
export { advanceTo, reportUnclosedKernel, runDirective } from './directives';
export { packDescriptors } from './kernels/descriptors';
export { resolveFixups } from './layout/relocations';
