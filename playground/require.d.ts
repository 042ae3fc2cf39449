/** The library loads its rarer parts with this, and the bundler resolves each call. */
declare function require<Module>(path: string): Module;
