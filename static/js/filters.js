// The address holds the time range and every filter. This keeps the page in step with it.
let shown = location.search;

export function watchFilters() {
  addEventListener("popstate", follow);
  // Empty fields would only clutter a link that someone is about to share.
  document.querySelector("[data-filters]")?.addEventListener("formdata", ({ formData }) => {
    for (const [name, value] of [...formData]) if (!value) formData.delete(name);
  });
}

export function showRange(start, end) {
  const url = new URL(location);
  url.hash = "";
  for (const name of [...url.searchParams.keys()]) if (name.endsWith("_page")) url.searchParams.delete(name);
  for (const [name, value] of Object.entries({ start, end })) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  history.pushState(null, "", url);
  follow();
}

function follow() {
  if (location.search === shown) return;
  shown = location.search;
  const query = new URLSearchParams(shown);
  for (const input of document.querySelectorAll("[data-filters] input")) input.value = query.get(input.name) ?? "";
  document.body.dispatchEvent(new Event("live:address"));
}
