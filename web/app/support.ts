// Browser feature detection, with minimal WebAssembly modules that use a SIMD instruction or catch an exception.
const WASM_HEADER = [0, 97, 115, 109, 1, 0, 0, 0];
const SINGLE_FUNCTION_SECTIONS = [1, 4, 1, 96, 0, 0, 3, 2, 1, 0];
const buildModule = (...body: number[]) =>
  Uint8Array.of(...WASM_HEADER, ...SINGLE_FUNCTION_SECTIONS, 10, body.length + 4, 1, body.length + 2, 0, ...body, 11);
const SPLAT_AND_DROP = [65, 0, 253, 15, 26];
const TRY_CATCH_ALL = [6, 64, 25, 11];

const FEATURE_CHECKS: Record<string, () => unknown> = {
  WebAssembly: () => WebAssembly.validate(buildModule()),
  "WebAssembly SIMD": () => WebAssembly.validate(buildModule(...SPLAT_AND_DROP)),
  "WebAssembly exceptions": () => WebAssembly.validate(buildModule(...TRY_CATCH_ALL)),
  "web workers": () => Worker,
  "compression streams": () => DecompressionStream,
  "AbortSignal.any": () => AbortSignal.any,
};

/** Returns the name of the first required feature that this browser lacks; undefined if it has them all. */
export const findMissingFeature = () =>
  Object.keys(FEATURE_CHECKS).find((name) => {
    try {
      return !FEATURE_CHECKS[name]();
    } catch {
      return true;
    }
  });
