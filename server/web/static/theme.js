// Not a module, so that the theme is set before the first paint.
try {
  document.documentElement.dataset.theme = localStorage.theme ?? "brand";
} catch {
  // With storage switched off, the choice lasts for one page.
}
addEventListener("DOMContentLoaded", () => {
  const choice = document.getElementById("theme");
  choice.value = document.documentElement.dataset.theme;
  choice.addEventListener("change", () => {
    document.documentElement.dataset.theme = choice.value;
    try {
      localStorage.theme = choice.value;
    } catch {}
  });
});
