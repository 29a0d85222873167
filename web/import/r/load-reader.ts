/** Loads the reader with its decompressors. The site's build replaces this module; see vite.config.ts. */
export const loadRReader = () => import("./reader.ts");
