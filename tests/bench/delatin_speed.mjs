// Times npm's delatin as mesh_speed times Heightstack: node delatin_speed.mjs DELATIN_FOLDER FILE.r32 MAX_ERROR
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const [folder, file, maxError] = process.argv.slice(2);
const { default: Delatin } = await import(pathToFileURL(resolve(folder, "index.js")));
const heights = new Float32Array(new Uint8Array(readFileSync(file)).buffer);

const start = performance.now();
const mesh = new Delatin(heights, Math.sqrt(heights.length));
mesh.run(Number(maxError));
const seconds = (performance.now() - start) / 1000;
console.log(JSON.stringify({ seconds, triangles: mesh.triangles.length / 3, error: mesh.getMaxError() }));
