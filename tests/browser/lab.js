// Links to the experiments that are kept in tests/formats.
import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { inRepository } from "./page.js";

export function experiment(name, step) {
  const scenario = readFileSync(inRepository(`tests/formats/v1-lab-${name}.json`));
  return `./#s=${deflateSync(scenario).toString("base64url")}&at=0.${step}`;
}
