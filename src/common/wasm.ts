import compile from 'watr/compile';

export interface Memory {
  readonly buffer: ArrayBuffer;
  grow(pages: number): void;
}

// Node's types do not declare WebAssembly.
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: object };
};

export const pagesFor = (bytes: number): number => Math.ceil(bytes / 2 ** 16);

/** The exports of a module in WebAssembly's text format. It finds `imports` under the name `js`. */
export function instantiate<Exports>(text: string, imports: object = {}): Exports & { readonly memory: Memory } {
  return new WebAssembly.Instance(new WebAssembly.Module(compile(text)), { js: imports }).exports as never;
}
