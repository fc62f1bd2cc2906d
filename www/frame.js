// Dresses the frame in index.html as the app will dress the page, before anything is painted. The rules are those of
// `App::create` and `Options::read`, and tests/browser/download.spec.js compares the two.
{
  const options = new URLSearchParams(location.search);
  const root = document.documentElement;

  const recall = (name) => {
    try {
      return localStorage.getItem(`skewlab.${name}`);
    } catch {
      return null;
    }
  };

  const language = options.get("lang") ?? recall("language") ?? navigator.language;
  root.lang = language.startsWith("zh") ? "zh-CN" : "en";

  const chosen = [options.get("theme"), recall("theme")].find((name) => name === "light" || name === "dark");
  root.dataset.theme = chosen ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  root.toggleAttribute("data-headless", options.has("embed") || options.has("present"));

  // Which tab a shared link belongs to is packed inside it, so it marks none.
  const markTab = () => {
    const screen = location.hash.split("/")[0].replace("#glossary", "#learn") || "#partition";
    for (const tab of document.querySelectorAll(".frame nav a")) tab.ariaCurrent = tab.hash === screen ? "page" : null;
  };
  markTab();
  document.addEventListener("readystatechange", markTab);
  addEventListener("hashchange", markTab);
}
