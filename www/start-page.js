// Starts the page. Trunk names its files in this script's tag, as Trunk.toml tells it to.
const { bindings, wasm } = document.currentScript.dataset;

// A sandboxed frame has no origin of its own, so it may start a worker only from a blob.
window.startWorker ??= (address) => {
  if (window.origin !== "null") return new Worker(address);
  const home = JSON.stringify(new URL(address, document.baseURI));
  const script = new Blob([`self.home = ${home}; importScripts(self.home);`], { type: "text/javascript" });
  return new Worker(URL.createObjectURL(script));
};

import(new URL(bindings, document.baseURI))
  .then((page) => page.default({ module_or_path: wasm }))
  .catch((error) => {
    console.error(error);
    document.getElementById("loading")?.remove();
    document.getElementById("not-loaded")?.removeAttribute("hidden");
  });
