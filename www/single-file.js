// Stands in for the web server when the whole site is one HTML file. tools/package puts this script into that file,
// with the site's files in #files: scripts as text, and the others gzipped and in base 64.

/**
 * Answers `fetch` and `importScripts` from the files, and returns a way to give a script an address that loads.
 * A worker is sent this function as text, so it uses nothing from around it.
 */
function serve(files) {
  const longestFirst = Object.keys(files).sort((a, b) => b.length - a.length);
  const nameIn = (address) => {
    const path = decodeURIComponent(`/${address}`.split(/[?#]/)[0]);
    return longestFirst.find((name) => path.endsWith(`/${name}`));
  };

  self.fetch = async (request) => {
    const name = nameIn(request.url ?? request);
    if (!name) return new Response(null, { status: 404 });
    if (name.endsWith(".js")) return new Response(files[name]);
    const gzipped = atob(files[name]);
    const bytes = new Uint8Array(gzipped.length).map((_, index) => gzipped.charCodeAt(index));
    const headers = name.endsWith(".wasm") ? { "Content-Type": "application/wasm" } : {};
    return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip")), { headers });
  };

  const loadable = (address) => {
    const name = nameIn(address);
    return name?.endsWith(".js") ? URL.createObjectURL(new Blob([files[name]], { type: "text/javascript" })) : address;
  };
  const load = self.importScripts;
  self.importScripts &&= (...addresses) => load(...addresses.map(loadable));
  return loadable;
}

const files = document.getElementById("files").textContent;
const loadable = serve(JSON.parse(files));

window.startWorker = (address) => {
  const home = JSON.stringify(new URL(address, "file:///"));
  const script = `(${serve})(${files}); self.home = ${home}; importScripts(self.home);`;
  return new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
};

// The page's own scripts have been kept from loading until now.
for (const { attributes } of document.querySelectorAll("script[data-src]")) {
  const script = Object.assign(document.createElement("script"), { async: false });
  for (const { name, value } of attributes) script.setAttribute(name === "data-src" ? "src" : name, loadable(value));
  document.head.append(script);
}
