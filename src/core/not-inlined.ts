/**
 * For a large function that hundreds of others call. V8 would copy it into each, and the machine code of a generator with
 * many opcodes would then outgrow the processor's cache. V8 inlines nothing that is taken from an array and run with `call`.
 */
export function notInlined<Argument, Result>(shared: (argument: Argument) => Result): (argument: Argument) => Result {
  const holder = [shared];
  return (argument): Result => holder[0].call(undefined, argument);
}
