// Keys, clicks and drops, turned into changes of the store.

import { post, request } from "./server.js";
import { PAGE, allSaved, current, decide, guesses, list, moveTo, pageIds, poll, rememberPlace, store, targets, undo } from "./store.js";
import { $, choice, className, counted, draw, element, verdict } from "./views.js";

const POLL_MS = 1500;
const TYPING_MS = 250;
const LARGEST_FILE = 256 * 2 ** 20;
let toastTimer, searchTimer;
let byPointer = false; // whether the latest input came from the pointer or from the keys

function toast(text, seconds = 3) {
  Object.assign($("toast"), { textContent: text, hidden: !text });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("toast").hidden = true), seconds * 1000);
}

function describe(saved) {
  const names = [...new Set(saved.map(([, label]) => className(label) || "reopened"))];
  return `${saved.length > 1 ? counted(saved.length) : saved[0][0].name.split("/").pop()}: ${names.join(", ")}`;
}

const settle = (labelOf) => decide(labelOf, describe);

function filter(change) {
  clearTimeout(searchTimer);
  Object.assign(store.filters, change);
  showFilters();
  list().catch((error) => toast(error.message, 10));
}

function showFilters() {
  for (const name of ["search", "medium", "order"]) if ($(name).value !== store.filters[name]) $(name).value = store.filters[name];
}

// `run` gives a message, and perhaps notes that the reader must see.
async function job(button, waiting, run) {
  button.disabled = true;
  toast(waiting, 3600);
  await allSaved();
  const { message, notes = [] } = await run().catch((error) => ({ message: error.message }));
  toast(message, 10);
  if (notes.length) showInfo(element("p", {}, message), bullets(notes));
  button.disabled = false;
}

const bullets = (notes) => element("ul", {}, notes.map((note) => element("li", {}, note)));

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
  reopen() {
    const decided = targets().filter((card) => card.label);
    if (decided.length) decide(() => "", describe, decided);
    else toast("There is no decision to take back");
  },
  undo,
  choose: () => $("file").click(),
  "by-look": () => filter({ by: "look" }),
  "by-name": () => filter({ by: "name" }),
  notes: () => showInfo(element("h2", {}, "To check"), bullets(store.state.notes)),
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
  teach: () => job($("teach"), "Teaching the judge…", () => post("teach")),
  "export-table": () => exportAs("export-table", async () => {
    const href = URL.createObjectURL(await (await request("verdicts.csv")).blob());
    element("a", { href, download: "verdicts.csv" }).click();
    return { message: "Downloaded verdicts.csv" };
  }),
  "export-links": () => exportAs("export-links", () => post("sort", { copy: false })),
  "export-copies": () => exportAs("export-copies", () => post("sort", { copy: true })),
  problems() {
    const { problems, problem_count: count } = store.state;
    const rows = problems.map((file) => element("li", {}, element("b", {}, file.path), ` ${file.reason}`));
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
  "=": () => decide((card) => card.record.label, describe, targets().filter((card) => card.record?.label)),
  "/": actions.search,
  "?": actions.help,
};

function commandFor(event) {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (event.altKey) return null;
  if (event.ctrlKey || event.metaKey) return !event.shiftKey && { z: actions.undo, a: store.grid && actions["select-page"] }[key];
  if (/^[123]$/.test(key)) return () => settle((card) => guesses(card)[key - 1] ?? guesses(card).at(-1));
  const name = store.state.classes.find((known) => store.state.keys[known] === key);
  return MOVES[key] ?? COMMANDS[key] ?? (name && (() => settle(() => name)));
}

addEventListener("pointerdown", () => (byPointer = true));
addEventListener("keydown", (event) => {
  byPointer = false;
  if (!store.state || !store.ids || document.querySelector("dialog[open]")) return;
  if (event.target.matches("input, select")) {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    event.target.blur();
    const search = event.key === "Enter" ? $("search").value : "";
    if (event.target.id === "search" && (search !== store.filters.search || event.key === "Escape")) filter({ search, by: "" });
    return;
  }
  if (event.target.matches("button") && ["Enter", " "].includes(event.key)) return event.repeat && event.preventDefault();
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
  // The second click of two would decide on the next picture, which nobody has seen.
  if (event.detail > 1 && (label || action === "accept")) return;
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
$("search").addEventListener("input", () => {
  clearTimeout(searchTimer);
  searchTimer = setTimeout(() => filter({ search: $("search").value, by: "" }), TYPING_MS);
});
for (const name of ["medium", "order"]) {
  $(name).addEventListener("change", () => {
    filter({ search: $("search").value, [name]: $(name).value });
    // Someone who types a class's name keeps the focus, or the other letters would be decisions.
    if (byPointer) $(name).blur();
  });
}

addEventListener("dragover", (event) => {
  event.preventDefault();
  $("dropping").hidden = !event.dataTransfer.types.includes("Files");
});
$("dropping").addEventListener("dragleave", () => ($("dropping").hidden = true));
addEventListener("drop", (event) => {
  event.preventDefault();
  $("dropping").hidden = true;
  judgeFile([...event.dataTransfer.files]);
});
$("file").addEventListener("change", () => {
  judgeFile([...$("file").files]);
  $("file").value = "";
});

async function judgeFile([file, ...others]) {
  if (!file) return;
  if (file.size > LARGEST_FILE) return toast(`${file.name} is over 256 MB. Use “artjudge classify” for it.`, 10);
  toast(`Judging ${file.name}…`, 3600);
  try {
    const content = await file.arrayBuffer().catch(() => {
      throw new Error(`${file.name} is a folder, or cannot be read. Drop one picture, or start a review of the folder.`);
    });
    const card = await post("judge", new Blob([content]));
    const likely = guesses(card).slice(0, 3).map((name) => choice(name, "", card.probabilities[name]));
    const name = file.name + (others.length ? ` (the first of ${others.length + 1}; the others were not judged)` : "");
    showInfo(element("img", { src: card.preview, alt: "" }), element("p.path", {}, name), ...verdict(card), element("div.likely", { inert: "" }, likely));
    toast("");
  } catch (error) {
    toast(error.message, 10);
  }
}

addEventListener("beforeunload", (event) => {
  rememberPlace();
  if (store.unsaved) event.preventDefault();
});

async function keepPolling() {
  if (!document.hidden || !store.state) {
    await poll().catch((error) => {
      store.trouble = error.message;
      draw();
    });
  }
  rememberPlace();
  setTimeout(keepPolling, store.ids?.length ? POLL_MS : POLL_MS / 4);
}

Object.assign(store, { changed: draw, say: toast });
showFilters();
keepPolling();
