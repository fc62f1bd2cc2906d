// What `./dev package` makes, as someone who has been sent it would have it: in a folder outside the checkout.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

function packaged(ending) {
  const folder = process.env.SKEWLAB_PACKAGES;
  return join(folder, readdirSync(folder).find((name) => name.endsWith(ending)));
}

export const unpackSite = (folder) => execFileSync("python3", ["-m", "zipfile", "--extract", packaged(".zip"), folder]);

/** Copies the single file into a folder, and returns its address there. */
export function placeSingleFile(folder) {
  const path = join(folder, "my 副本.html");
  copyFileSync(packaged(".html"), path);
  return pathToFileURL(path).href;
}

export const fixtures = {
  // eslint-disable-next-line no-empty-pattern -- Playwright reads from this pattern what a fixture needs.
  folder: async ({}, use) => {
    const folder = mkdtempSync(join(tmpdir(), "skewlab-"));
    await use(folder);
    rmSync(folder, { recursive: true });
  },
};
