// What the page knows, and every change to it. The list of pictures holds still under the reader:
// a settled picture keeps its place, and new verdicts join only beyond what is on screen.

import { get, post, request } from "./server.js";

export const PAGE = 48;
export const NOT_ARTWORK = "not_artwork";
const SETTLE_MS = 200; // the next picture is drawn before the counts are fetched

export const store = {
  state: null,
  filters: history.state?.filters ?? { show: "", medium: "", search: "", by: "", order: "doubt" },
  ids: null,
  listing: false, // the list on screen is about to be replaced
  foundBy: "", // "name" or "look", while there is a search
  cursor: 0,
  grid: history.state?.grid ?? false,
  zoomed: false,
  selected: new Set(),
  cards: new Map(),
  related: null,
  history: [],
  unsaved: 0,
  trouble: "", // lasts as long as its cause
  refusal: "", // lasts until the next decision is saved
  changed: () => {},
  say: () => {},
};

let saving = Promise.resolve();
let edits = 0; // an answer that was asked for before the latest edit is out of date
let listings = 0;
let polling;

export const current = () => store.cards.get(store.ids?.[store.cursor]);
export const pageStart = () => store.cursor - (store.cursor % PAGE);
export const pageIds = () => store.ids.slice(pageStart(), pageStart() + PAGE);
export const guesses = (card) => Object.keys(card.probabilities).sort((a, b) => card.probabilities[b] - card.probabilities[a]);

export function targets() {
  const ids = store.selected.size ? [...store.selected] : [store.ids?.[store.cursor]];
  return ids.map((id) => store.cards.get(id)).filter(Boolean);
}

export async function poll() {
  const state = await get("state");
  const before = store.state?.version ?? state.version;
  Object.assign(store, { state, trouble: state.error });
  store.filters.show ||= state.audit ? "audit" : "open";
  if (!store.ids) return list(history.state?.onward);
  store.changed();
  if (before[0] !== state.version[0] || !store.ids.length) await extendList();
  else if (before[1] !== state.version[1] || store.stale) await loadCards(true);
}

async function fetchList() {
  const response = await request(`queue?${new URLSearchParams(store.filters)}`);
  return { ids: await response.json(), foundBy: response.headers.get("Found-By") ?? "" };
}

// The cursor goes to the first of `onward` that is still in the list.
export async function list(onward = []) {
  const listing = ++listings;
  store.listing = true;
  store.changed();
  try {
    await saving;
    const found = await fetchList();
    if (listing !== listings) return;
    const cursor = onward.map((id) => found.ids.indexOf(id)).find((place) => place >= 0) ?? 0;
    Object.assign(store, found, { cursor, selected: new Set() });
    await loadCards(true);
  } finally {
    if (listing === listings) store.listing = false;
    store.changed();
  }
}

async function extendList() {
  if (store.listing) return;
  const listing = listings;
  const { ids, foundBy } = await fetchList();
  if (listing !== listings) return;
  const kept = store.ids.slice(0, store.grid ? pageStart() + PAGE : store.cursor + 1);
  const known = new Set(kept);
  Object.assign(store, { ids: [...kept, ...ids.filter((id) => !known.has(id))], foundBy });
  await loadCards(true);
}

// For a reload. Browsers limit how often the history may change, so this runs on a timer.
export function rememberPlace() {
  const { filters, grid, ids, cursor } = store;
  if (ids) history.replaceState({ filters, grid, onward: ids.slice(cursor, cursor + PAGE) }, "");
}

async function loadCards(again = false) {
  const near = store.ids.slice(Math.max(pageStart() - 8, 0), pageStart() + 2 * PAGE);
  const wanted = again ? near : near.filter((id) => !store.cards.has(id));
  const asked = edits;
  const racing = store.unsaved > 0;
  const cards = wanted.length ? await get("cards", wanted.map((id) => ["id", id])) : [];
  const fresh = asked === edits && !racing;
  if (again) store.stale = !fresh;
  if (again && fresh) store.cards.clear();
  for (const card of cards) if (fresh || !store.cards.has(card.id)) store.cards.set(card.id, card);
  const gone = new Set(wanted.filter((id) => !store.cards.has(id)));
  if (gone.size) store.ids = store.ids.filter((id) => !gone.has(id));
  store.changed();
  loadRelated();
}

let relating = false;

async function loadRelated() {
  const id = store.ids[store.cursor];
  if (relating || id === undefined) return;
  relating = true;
  await saving;
  const related = await get(`related/${id}`).catch(() => null);
  relating = false;
  if (id !== store.ids[store.cursor]) return loadRelated();
  store.related = related && { id, ...related };
  store.changed();
}

export function moveTo(cursor) {
  const page = pageStart();
  store.cursor = Math.max(0, Math.min(cursor, store.ids.length - (store.grid ? 1 : 0)));
  store.zoomed = false;
  if (page !== pageStart()) store.selected.clear();
  store.changed();
  loadCards().catch(() => {});
}

function advance() {
  const settling = !["settled", "copy", "all"].includes(store.filters.show);
  const isSettled = (id) => store.cards.get(id)?.label;
  let next = store.cursor + 1;
  while (settling && isSettled(store.ids[next])) next += 1;
  // The grid stays where it is while it holds work, unless the cursor is walking through it.
  const leaves = !settling || next >= Math.min(pageStart() + PAGE, store.ids.length);
  if (store.selected.size && leaves && !(settling && pageIds().every(isSettled))) next = store.cursor;
  store.selected.clear();
  moveTo(next);
}

// Changes show at once, and are sent one after another. One that is refused is taken back.
// A message is given only once the server has answered.
function save(show, send, takeBack) {
  edits += 1;
  store.unsaved += 1;
  show();
  saving = saving.then(send).then(
    () => (store.refusal = ""),
    (error) => {
      store.refusal = `Not saved. ${error.message}`;
      store.say("");
      takeBack();
    },
  ).then(() => {
    edits += 1;
    store.unsaved -= 1;
    store.stale = true;
    store.changed();
    clearTimeout(polling);
    polling = setTimeout(() => poll().catch(() => {}), SETTLE_MS);
  });
}

function setLabels(labels) {
  for (const [id, label] of labels) if (store.cards.has(id)) store.cards.get(id).label = label;
}

function returnTo(step) {
  setLabels(step.before);
  const id = step.at;
  if (!store.ids.includes(id)) store.ids.splice(store.cursor, 0, id);
  moveTo(store.ids.indexOf(id));
}

function forget(step) {
  store.history = store.history.filter((other) => other !== step);
}

// `describe` puts the saved cards and their labels into words.
export function decide(labelOf, describe, cards = targets()) {
  if (!cards.length || store.listing) return;
  const labels = cards.map((card) => [card.id, labelOf(card)]);
  const before = cards.map((card) => [card.id, card.label ?? ""]);
  const step = { before, at: store.selected.size ? store.ids[store.cursor] : cards[0].id };
  store.history.push(step);
  save(
    () => {
      setLabels(labels);
      if (labels[0][1]) advance();
      else store.changed();
    },
    async () => {
      const content = { labels: Object.fromEntries(labels), seen: Object.fromEntries(before) };
      const { change, refused, reasons } = await post("decide", content);
      step.change = change;
      if (change === null) forget(step);
      setLabels(before.filter(([id]) => refused.includes(id)));
      const saved = cards.map((card, n) => [card, labels[n][1]]).filter(([card]) => !refused.includes(card.id));
      const left = reasons.length ? `Not changed. ${reasons.slice(0, 3).join("; ")}${reasons.length > 3 ? `; and ${reasons.length - 3} more` : ""}` : "";
      store.say([change !== null && describe(saved), left].filter(Boolean).join(". "), left ? 10 : 3);
    },
    () => {
      forget(step);
      returnTo(step);
    },
  );
}

export function undo() {
  const step = store.history.pop();
  if (!step) return store.say("Nothing to undo in this tab");
  const made = step.before.map(([id]) => [id, store.cards.get(id)?.label]);
  save(
    () => returnTo(step),
    async () => {
      if (!Number.isInteger(step.change)) return store.say("Nothing to undo: that step changed nothing");
      const { undone, kept } = await post("undo", { change: step.change });
      if (!kept) return store.say("Undone");
      store.say(undone ? `Undone, but for ${kept} decided again elsewhere` : "Not undone: it was decided again elsewhere", 10);
    },
    () => {
      setLabels(made);
      store.history.push(step);
    },
  );
}

export const allSaved = () => saving;
