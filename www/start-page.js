// Starts the page. Trunk names its files in this script's tag, as Trunk.toml tells it to.
const { bindings, wasm } = document.currentScript.dataset;

// A sandboxed frame has no origin of its own, so it may start a worker only from a blob.
window.startWorker ??= (address) => {
  if (window.origin !== "null") return new Worker(address);
  const home = JSON.stringify(new URL(address, document.baseURI));
  const script = new Blob([`self.home = ${home}; importScripts(self.home);`], { type: "text/javascript" });
  return new Worker(URL.createObjectURL(script));
};

// The program's name holds a hash of its contents, so no file of an older build comes from the browser's cache.
const start = () => window.startWorker(`./start-worker.js?build=${encodeURIComponent(wasm.split("/").pop().split(".")[0])}`);

// The page plays its first screen by itself. Any other needs the worker, which then loads side by side with the page,
// and what it says in the meantime is kept.
let early;
const unheard = [];
try {
  if (!["", "#partition"].includes(location.hash)) early = start();
  for (const type of ["message", "error"]) early?.addEventListener(type, (event) => early && unheard.push(event));
} catch {
  // The page tries again, and tells the reader.
}

window.takeWorker = () => {
  const worker = early ?? start();
  early = undefined;
  for (const event of unheard.splice(0)) setTimeout(() => worker.dispatchEvent(event));
  return worker;
};

import(new URL(bindings, document.baseURI))
  .then((page) => page.default({ module_or_path: wasm }))
  .catch((error) => {
    console.error(error);
    document.getElementById("loading")?.remove();
    document.getElementById("not-loaded")?.removeAttribute("hidden");
  });
