// Writes a synthetic study for the benchmark. Usage: node tests/bench/make-study.js SHAPE DIRECTORY
import { SHAPE_SYNTAX, writeShape } from "./shapes.js";

const [shape, directory] = process.argv.slice(2);
if (!shape || !directory) throw new Error(`Usage: make-study.js SHAPE DIRECTORY. ${SHAPE_SYNTAX}`);
await writeShape(shape, directory);
