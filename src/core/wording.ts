/* Small parts of messages, reports and listings. */

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** A name may hold anything, and must neither end its line nor reach the terminal as a control code. */
export const printable = (name: string): string => name.replace(/\p{Cc}/gu, '\ufffd');
