/** A name as source text has it. */
export const quoteName = (name: string): string =>
  /^(?:[A-Za-z_]|\$[\w.$]|\.[A-Za-z_.$])[\w.$]*$/.test(name) ? name : `"${name.replace(/["\\]/g, '\\$&')}"`;
