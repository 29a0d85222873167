declare module "#wasm/monogene.js" {
  export default function createModule<Core>(options: {
    instantiateWasm(
      imports: WebAssembly.Imports,
      onInstance: (instance: WebAssembly.Instance, wasmModule: WebAssembly.Module) => void,
    ): unknown;
  }): Promise<Core>;
}
