/* global wasm_bindgen */

// Starts the engine. The query names the build, so that no file of an older one comes from the browser's cache.
// A worker that was started from a blob is told this script's address as `home`.
const here = new URL(self.home ?? self.location);
const beside = (name) => new URL(name + here.search, here).href;
importScripts(beside("worker.js"));
wasm_bindgen({ module_or_path: beside("worker_bg.wasm") }).catch((error) => self.reportError(error));
