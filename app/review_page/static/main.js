// Keys, clicks and drops, turned into changes of the store.

import { post, request } from "./server.js";
import { PAGE, allSaved, current, decide, guesses, list, moveTo, pageIds, poll, store, targets, undo } from "./store.js";
import { $, choice, className, counted, draw, element, verdict } from "./views.js";

const POLL_MS = 1500;
let toastTimer;

function toast(text, seconds = 3) {
  Object.assign($("toast"), { textContent: text, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("toast").hidden = true), seconds * 1000);
}

function settle(labelOf) {
  const name = targets()[0]?.name.split("/").pop();
  const labels = decide(labelOf);
  if (!labels) return;
  const names = [...new Set(labels.map(([, label]) => className(label) || "reopened"))];
  toast(`${labels.length > 1 ? counted(labels.length) : name}: ${names.join(", ")}`);
}

function filter(change) {
  Object.assign(store.filters, change);
  for (const name of ["search", "medium", "order"]) if (document.activeElement !== $(name)) $(name).value = store.filters[name];
  allSaved().then(() => list()).catch((error) => toast(error.message));
}

async function job(button, waiting, run) {
  button.disabled = true;
  toast(waiting, 3600);
  await allSaved();
  toast(await run().catch((error) => error.message), 10);
  button.disabled = false;
}

function select(places, on = true) {
  for (const place of places) store.selected[on ? "add" : "delete"](store.ids[place]);
  draw();
}

function range(from, to) {
  return Array.from({ length: Math.abs(to - from) + 1 }, (_, step) => Math.min(from, to) + step);
}

function step(by, selecting) {
  const from = store.cursor;
  moveTo(from + by);
  const onPage = new Set(pageIds());
  if (store.grid && selecting) select(range(from, store.cursor).filter((place) => onPage.has(store.ids[place])));
}

const columns = () => (store.grid ? getComputedStyle($("grid")).gridTemplateColumns.split(" ").length : 1);

function showInfo(...children) {
  $("info-dialog").replaceChildren(...children, element("p.buttons", {}, element("button", { "data-close": "", autofocus: "" }, "Close")));
  if (!$("info-dialog").open) $("info-dialog").showModal();
}

const actions = {
  accept: () => settle((card) => card.label ?? card.medium),
  reopen: () => targets().some((card) => card.label) && settle(() => ""),
  undo: () => undo() && toast("Undone"),
  name() {
    $("class-form").reset();
    if (targets().length) $("class-dialog").showModal();
  },
  view() {
    store.grid = !store.grid;
    store.selected.clear();
    moveTo(store.cursor);
  },
  zoom() {
    store.zoomed = !store.zoomed && !store.grid;
    draw();
  },
  search: () => $("search").select(),
  help: () => $("help-dialog").showModal(),
  export: () => $("export-dialog").showModal(),
  open: () => filter({ show: "open", medium: "", search: "" }),
  all: () => filter({ show: "all" }),
  "select-page"() {
    if (store.grid) store.selected = new Set(pageIds());
    draw();
  },
  "select-none"() {
    store.selected.clear();
    store.zoomed = false;
    draw();
  },
  "previous-page": () => moveTo(store.cursor - (store.cursor % PAGE) - PAGE),
  "next-page": () => moveTo(store.cursor - (store.cursor % PAGE) + PAGE),
  teach: () => job($("teach"), "Teaching the judge…", async () => (await post("teach")).message),
  "export-table": () => exportAs("export-table", async () => {
    const href = URL.createObjectURL(await (await request("verdicts.csv")).blob());
    element("a", { href, download: "verdicts.csv" }).click();
    return "Downloaded verdicts.csv";
  }),
  "export-links": () => exportAs("export-links", async () => (await post("sort", { copy: false })).message),
  "export-copies": () => exportAs("export-copies", async () => (await post("sort", { copy: true })).message),
  problems() {
    const { problems, problem_count: count } = store.state;
    const rows = problems.map((each) => element("li", {}, element("b", {}, each.path), ` ${each.reason}`));
    const more = count > problems.length ? "The exported CSV names them all." : "";
    showInfo(element("h2", {}, `${counted(count, "file")} not read`), element("ul", {}, rows), more);
  },
};

function exportAs(button, run) {
  $("export-dialog").close();
  job($(button), "Exporting…", run);
}

const MOVES = {
  ArrowRight: (event) => step(1, event.shiftKey),
  ArrowLeft: (event) => step(-1, event.shiftKey),
  ArrowDown: (event) => step(columns(), event.shiftKey),
  ArrowUp: (event) => step(-columns(), event.shiftKey),
  PageDown: actions["next-page"],
  PageUp: actions["previous-page"],
  Home: () => moveTo(0),
  End: () => moveTo(store.ids.length - 1),
};
const COMMANDS = {
  Enter: actions.accept,
  Delete: actions.reopen,
  Backspace: actions.reopen,
  Escape: actions["select-none"],
  " ": () => (store.grid ? select([store.cursor], !store.selected.has(current()?.id)) : step(1)),
  u: actions.undo,
  n: actions.name,
  v: actions.view,
  z: actions.zoom,
  "/": actions.search,
  "?": actions.help,
};

function commandFor(event) {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (event.altKey) return null;
  if (event.ctrlKey || event.metaKey) return !event.shiftKey && { z: actions.undo, a: store.grid && actions["select-page"] }[key];
  if (/^[123]$/.test(key)) return () => settle((card) => guesses(card)[key - 1] ?? guesses(card).at(-1));
  const name = store.state.classes.find((each) => store.keys.get(each) === key);
  return MOVES[key] ?? COMMANDS[key] ?? (name && (() => settle(() => name)));
}

addEventListener("keydown", (event) => {
  if (!store.state || !store.ids || document.querySelector("dialog[open]")) return;
  if (event.target.matches("input, select")) {
    if (event.target.id === "search" && ["Enter", "Escape"].includes(event.key)) event.target.blur();
    return;
  }
  if (event.target.matches("button") && ["Enter", " "].includes(event.key)) return;
  const command = commandFor(event);
  if (!command) return;
  event.preventDefault();
  // A key that is held down moves on, but never decides on pictures that nobody has seen.
  if (!event.repeat || event.key in MOVES) command(event);
});

addEventListener("click", (event) => {
  const node = event.target.closest("button, [data-place], [data-visit], #stage, dialog");
  if (!node) return;
  const { action, label, show, place, visit, close } = node.dataset;
  if (event.detail) node.blur(); // or Enter would press this button again
  if (close !== undefined) node.closest("dialog").close();
  else if (node.matches("dialog")) {
    const box = node.getBoundingClientRect();
    if (event.target === node && (event.x < box.left || event.x > box.right || event.y < box.top || event.y > box.bottom)) node.close();
  } else if (label) settle(() => label);
  else if (show) filter({ show });
  else if (visit) showInfo(element("img", { src: `picture/${visit}/large`, alt: "" }), element("p.path", {}, node.title), element("h2", {}, node.textContent));
  else if (place) {
    const from = store.cursor;
    moveTo(Number(place));
    if (store.grid && event.detail === 2) actions.view();
    else if (store.grid && event.shiftKey) select(range(from, store.cursor));
    else if (store.grid) select([store.cursor], !store.selected.has(store.ids[place]));
  } else if (node.id === "stage") actions.zoom();
  else actions[action ?? node.id]?.();
});

$("stage").addEventListener("pointermove", (event) => {
  const box = $("stage").getBoundingClientRect();
  $("stage").style.setProperty("--x", `${(100 * (event.x - box.left)) / box.width}%`);
  $("stage").style.setProperty("--y", `${(100 * (event.y - box.top)) / box.height}%`);
});

$("class-form").addEventListener("submit", (event) => {
  event.preventDefault();
  const name = $("class-name").value.trim().toLowerCase();
  $("class-dialog").close();
  document.activeElement.blur();
  if (name) settle(() => name);
});
$("search").addEventListener("input", () => filter({ search: $("search").value }));
for (const name of ["medium", "order"]) {
  $(name).addEventListener("change", () => {
    filter({ [name]: $(name).value });
    $(name).blur();
  });
}

addEventListener("dragover", (event) => {
  event.preventDefault();
  $("dropping").hidden = !event.dataTransfer.types.includes("Files");
});
$("dropping").addEventListener("dragleave", () => ($("dropping").hidden = true));
addEventListener("drop", async (event) => {
  event.preventDefault();
  $("dropping").hidden = true;
  const [file] = event.dataTransfer.files;
  if (!file) return;
  toast(`Judging ${file.name}…`, 3600);
  try {
    const card = await post("judge", file);
    const likely = guesses(card).slice(0, 3).map((name) => choice(name, "", card.probabilities[name]));
    showInfo(element("img", { src: card.preview, alt: "" }), element("p.path", {}, file.name), ...verdict(card), element("div.likely", { inert: "" }, likely));
    $("toast").hidden = true;
  } catch (error) {
    toast(error.message, 10);
  }
});
addEventListener("beforeunload", (event) => store.unsaved && event.preventDefault());

async function keepPolling() {
  if (!document.hidden || !store.state) {
    await poll().catch((error) => {
      store.trouble = error.message;
      draw();
    });
  }
  setTimeout(keepPolling, store.ids?.length ? POLL_MS : POLL_MS / 4);
}

store.changed = draw;
keepPolling();
