import { runner } from "./runner.js";

for (const tool of document.querySelectorAll("details[data-schema]")) tool.append(...runner(tool.id, JSON.parse(tool.dataset.schema)));
document.getElementById(location.hash.slice(1) || "none")?.setAttribute("open", "");
