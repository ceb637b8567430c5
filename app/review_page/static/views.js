// Draws the store. Names from files and people only ever become text nodes.

import { NOT_ARTWORK, PAGE, current, guesses, pageIds, pageStart, store, targets } from "./store.js";

const FILTERS = { audit: "Against the catalogue", open: "To review", doubtful: "Doubtful", not_artwork: "Not artworks", sure: "Sure", settled: "Settled", copy: "Copies", all: "All" };
const PREFETCHED = 3;
const MOST_IMAGES = 300;
const MOST_LARGE = 12;

export const $ = (id) => document.getElementById(id);
export const className = (name) => (name === NOT_ARTWORK ? "not an artwork" : name);
export const counted = (n, noun = "picture") => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const percent = (share) => `${Math.round(100 * share)}%`;

export function element(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const svg = ["svg", "path"].includes(name);
  const node = svg ? document.createElementNS("http://www.w3.org/2000/svg", name) : document.createElement(name);
  node.classList.add(...classes.filter(Boolean));
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("--")) node.style.setProperty(key, value);
    else node.setAttribute(key, value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

// Rebuilt only when what it shows has changed, or a click would land on a node that has just gone.
function update(id, facts, build) {
  const node = $(id);
  const key = JSON.stringify(facts);
  if (node.drawn !== key) node.replaceChildren(...[build()].flat().filter(Boolean));
  node.drawn = key;
}

const kept = { small: new Map(), large: new Map() };

function image(id, size, place, crop = false) {
  const [images, most] = size === "small" ? [kept.small, MOST_IMAGES] : [kept.large, MOST_LARGE];
  const key = `${place} ${id} ${size}`;
  const node = images.get(key) ?? element("img", { alt: "", decoding: size === "small" ? "async" : "sync", draggable: false, fetchpriority: size === "small" ? "low" : "high", src: `picture/${id}/${size}${crop ? "?crop" : ""}` });
  if (size === "large" && !images.has(key)) node.decode().catch(() => {});
  images.delete(key);
  images.set(key, node);
  if (images.size > most) images.delete(images.keys().next().value);
  return node;
}

function standing(card) {
  if (card.label) return card.label === card.medium ? "accepted" : "corrected";
  return card.doubt ? "doubtful" : "sure";
}

const caption = (card) => (card.label ? `✓ ${className(card.label)}` : card.caption);

function drawHeader() {
  const { state } = store;
  const counts = { audit: 0, doubtful: 0, not_artwork: 0, sure: 0, settled: 0, copy: 0, ...state.counts };
  counts.open = counts.doubtful + counts.not_artwork + counts.sure;
  counts.all = counts.open + counts.settled + counts.copy;
  const works = counts.open + counts.settled;
  const name = state.folder.split(/[\\/]/).pop();
  document.title = `${name} · artjudge review`;
  Object.assign($("folder"), { textContent: name, title: state.folder });
  Object.assign($("progress"), { max: works || 1, value: counts.settled });
  $("tally").textContent = `${counts.settled.toLocaleString("en")} of ${works.toLocaleString("en")} settled`;
  $("undo").disabled = !store.history.length;
  $("sorted-folder").textContent = state.sorted;
  $("saved").textContent = store.unsaved ? "Saving…" : store.refusal ? "The last change was not saved" : `Decisions are saved in ${state.labels}`;
  $("judging").textContent = state.judging
    ? `Judging: ${state.judging.done.toLocaleString("en")} of ${state.judging.total.toLocaleString("en")}`
    : `Judge: ${state.judge}`;
  $("judging").classList.toggle("busy", Boolean(state.judging));
  Object.assign($("problems"), { hidden: !state.problem_count, textContent: `${counted(state.problem_count, "file")} not read` });
  Object.assign($("notes"), { hidden: !state.notes.length, textContent: `${counted(state.notes.length, "note")} to check` });
  $("search").placeholder = state.searches_by_look ? "Name, or “red chalk”  /" : "Search names  /";
  update("found", [store.foundBy, store.filters.search, store.listing], () => {
    if (store.listing && store.filters.search) return "Searching…";
    const [text, action, other] = store.foundBy === "look"
      ? [`The pictures that look most like “${store.filters.search}”, best first.`, "by-name", "Search names instead"]
      : [`Names and classes with “${store.filters.search}”.`, "by-look", "Search by look instead"];
    return store.foundBy && state.searches_by_look ? [text, element("button.link", { "data-action": action }, other)] : [];
  });
  update("view", store.grid, () => [store.grid ? "One " : "Grid ", element("kbd", {}, "V")]);
  update("filters", store.filters.show, () => Object.entries(FILTERS).filter(([show]) => show !== "audit" || state.audit).map(([show, text]) =>
    element("button", { "data-show": show, "aria-pressed": show === store.filters.show }, text, element("small"))));
  for (const button of $("filters").children) button.lastChild.textContent = counts[button.dataset.show].toLocaleString("en");
  const options = [["", "Every class"], ...state.classes.map((known) => [known, className(known)]), ...state.groups];
  update("medium", options, () => options.map(([value, text]) => new Option(text, value, false, value === store.filters.medium)));
  update("class-names", state.classes, () => state.classes.map((known) => new Option(className(known))));
}

function fitted(picture, ...overlays) {
  const frame = element("div.fitted", {}, picture, ...overlays);
  const fit = () => picture.naturalWidth && frame.style.setProperty("--shape", picture.naturalWidth / picture.naturalHeight);
  picture.onload = fit;
  picture.onerror = () => frame.replaceChildren(element("p", {}, "This file has gone or changed since it was judged."));
  if (picture.complete && !picture.naturalWidth) picture.onerror();
  fit();
  return frame;
}

function drawStage(card) {
  $("stage").classList.toggle("zoomed", store.zoomed);
  update("stage", [card?.id, card?.region, store.zoomed], () => {
    if (!card) return [];
    const picture = image(card.id, "large", "stage");
    picture.alt = card.name;
    if (store.zoomed) return fitted(picture, image(card.id, "full", "stage"));
    if (!card.region) return fitted(picture);
    const work = `M${card.region.join(" ")}Z`;
    const outline = element("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" },
      element("path.outside", { d: `M0,0H1V1H0Z${work}` }), element("path.edge", { d: work }));
    return [fitted(picture, outline), element("figure.crop", {}, image(card.id, "small", "crop", true), element("figcaption", {}, "What was judged"))];
  });
  for (const id of store.ids.slice(store.cursor + 1, store.cursor + 1 + PREFETCHED)) image(id, "large", "stage");
}

function tile(id, place, where) {
  const card = store.cards.get(id);
  const marks = [card && standing(card), place === store.cursor && "cursor", store.selected.has(id) && "selected"];
  return element(`figure.tile.${marks.filter(Boolean).join(".")}`, { "data-place": place, title: card?.name ?? "" },
    image(id, "small", where),
    element("figcaption", {}, element("b", {}, card ? caption(card) : "…"), where === "grid" && element("small", {}, card?.name.split("/").pop())));
}

function drawTiles(where, ids, start) {
  const facts = [start, store.cursor, [...store.selected], ids.map((id) => [id, store.cards.get(id)?.label, store.cards.get(id)?.words])];
  update(where, facts, () => ids.map((id, offset) => tile(id, start + offset, where)));
  if (where === "grid" && $(where).at !== store.cursor) $(where).querySelector(".cursor")?.scrollIntoView({ block: "nearest" });
  $(where).at = store.cursor;
}

function drawPager() {
  const [start, count, all] = [pageStart(), store.ids.length, store.selected.size === pageIds().length];
  const button = (action, text, off) => element("button", { "data-action": action, ...(off && { disabled: "" }) }, text);
  update("pager", [start, count, all], () => [
    button(all ? "select-none" : "select-page", all ? "Select none" : "Select the page"),
    element("span.quiet", {}, `${start + 1}–${Math.min(start + PAGE, count)} of ${count.toLocaleString("en")}`),
    button("previous-page", "Previous", !start),
    button("next-page", "Next", start + PAGE >= count),
  ]);
}

function drawEmpty() {
  const { judging, counts } = store.state;
  const open = (counts.doubtful ?? 0) + (counts.not_artwork ?? 0) + (counts.sure ?? 0);
  let text = ["The end of this list", `${counted(open)} still to review.`, "open", "Go to them"];
  if (!store.ids.length) text = ["No picture matches", "Try another filter, class or search.", "open", "Show what is left to review"];
  if (!open && (store.ids.length || store.filters.show === "open")) text = ["All settled", "Export the table or the sorted folders, or teach the judge for next time.", "export", "Export"];
  if (!store.ids.length && store.filters.search && store.filters.show !== "all") text = ["No picture matches", `None under ${FILTERS[store.filters.show]}.`, "all", "Search all pictures"];
  if (judging && !open) text = ["Judging…", "Pictures appear here as they are judged."];
  update("empty", text, () => [element("h2", {}, text[0]), element("p", {}, text[1]), text[2] && element("button.primary", { "data-action": text[2] }, text[3])]);
}

export function verdict(card) {
  const doubt = card.doubt === card.words ? "Such as a chart, a screenshot or a blank page" : `Uncertain: ${card.doubt}`;
  const line = card.doubt ? doubt : `Sure, at ${percent(card.probability)}`;
  const own = card.label === card.medium ? "Accepted" : `Corrected from ${className(card.medium)}`;
  const decided = card.follows ? `Inherited from ${card.follows}` : own;
  const words = card.label ? className(card.label) : card.words;
  return [element(words.length > 22 ? "h2.long" : "h2", { title: words }, words), element(`p.standing.${standing(card)}`, { title: card.label ? decided : line }, card.label ? decided : line)];
}

export function choice(name, key, share, marked) {
  const bar = share === undefined ? {} : { "--share": percent(share) };
  return element(`button.choice.${marked ? "marked" : ""}`, { "data-label": name, ...bar },
    key && element("kbd", {}, key.toUpperCase()), element("span", {}, className(name)), share !== undefined && element("small", {}, percent(share)));
}

function record(found) {
  const [text, reason] = found ? [`Catalogue ${found.accession}: ${found.text}`, found.reason] : ["Not in the catalogue", ""];
  const confirm = found?.label && element("button.choice", { "data-label": found.label }, element("kbd", {}, "="), element("span", {}, `The catalogue is right: ${found.label}`));
  return element("div.record", {}, element("p", { title: text }, text), element("p.quiet", {}, reason), confirm);
}

function drawPanel(card) {
  const many = store.selected.size;
  update("verdict", [card, many, store.cursor, store.ids.length], () => {
    if (many) return [element("p.name", {}, "Selected"), element("h2", {}, counted(many)), element("p.standing", {}, "One key settles them all")];
    if (!card) return [];
    const place = element("span", {}, `${(store.cursor + 1).toLocaleString("en")} of ${store.ids.length.toLocaleString("en")}`);
    return [element("p.name", {}, element("span", { title: card.name }, card.name), place), ...verdict(card), store.state.audit && record(card.record)];
  });
  update("choices", [card, many, store.state.classes, store.state.keys], () => {
    if (!targets().length) return [];
    const likely = many ? [] : guesses(card).slice(0, 3);
    const accept = many ? "Accept each verdict" : card.label ? "Keep, and go on" : `Accept ${className(card.medium)}`;
    const marked = (name) => !many && name === card.label;
    return [
      element("button.primary.accept", { "data-action": "accept" }, accept, element("kbd", {}, "Enter")),
      element("div.likely", {}, likely.map((name, n) => choice(name, `${n + 1}`, card.probabilities[name], marked(name)))),
      element("div.classes", {},
        store.state.classes.map((name) => choice(name, store.state.keys[name], undefined, marked(name))),
        element("button.choice", { "data-action": "name" }, element("kbd", {}, "N"), element("span", {}, "new class…"))),
    ];
  });
  const related = !many && card && store.related?.id === card.id ? store.related : null;
  update("related", related, () => {
    if (!related) return [];
    const row = (cards, text, where) => element("div.row", {}, cards.map((other) =>
      element("figure.tile", { "data-visit": other.id, title: other.name }, image(other.id, "small", where), element("figcaption", {}, text(other)))));
    const none = element("p.quiet", {}, "Those that you settle will appear here.");
    return [
      element("h3", {}, "Most like it, of the settled works"),
      related.similar.length ? row(related.similar, (other) => className(other.label ?? ""), "similar") : none,
      related.copy_count && element("h3", {}, card.original ? `A copy of ${card.original}` : `${counted(related.copy_count, "other file")} of it, settled with it`),
      related.copy_count && row(related.copies, (other) => other.name.split("/").pop(), "copies"),
    ];
  });
}

export function draw() {
  const warning = store.refusal || store.trouble;
  Object.assign($("alert"), { hidden: !warning, textContent: warning });
  if (!store.state || !store.ids) return;
  const card = current();
  const view = store.cursor >= store.ids.length ? "empty" : store.grid ? "grid" : "one";
  Object.assign(document.body.dataset, { view, show: store.filters.show });
  drawHeader();
  if (view === "one") {
    const start = Math.max(store.cursor - 2, 0);
    drawStage(card);
    drawTiles("strip", store.ids.slice(start, start + 14), start);
  } else if (view === "grid") {
    drawTiles("grid", pageIds(), pageStart());
    drawPager();
  } else drawEmpty();
  drawPanel(card);
}
