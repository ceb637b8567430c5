// What the page knows, and every change to it. The list of pictures holds still under the reader:
// a settled picture keeps its place, and new verdicts join only beyond what is on screen.

import { get, post } from "./server.js";

export const PAGE = 48;
export const NOT_ARTWORK = "not_artwork";
const SETTLE_MS = 200; // the next picture is drawn before the counts are fetched
const RESERVED = "nuvxz";

export const store = {
  state: null,
  filters: { show: "open", medium: "", search: "", order: "doubt" },
  ids: null,
  cursor: 0,
  grid: false,
  zoomed: false,
  selected: new Set(),
  cards: new Map(),
  related: null,
  keys: new Map(),
  history: [],
  unsaved: 0,
  trouble: "", // lasts as long as its cause
  refusal: "", // lasts until the next decision is saved
  changed: () => {},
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

function assignKeys(classes) {
  const taken = new Set([...RESERVED, ...store.keys.values()]);
  store.keys.set(NOT_ARTWORK, "x");
  for (const name of classes.filter((each) => !store.keys.has(each))) {
    const key = [...name, ..."4567890bfjkqsty"].find((c) => /[a-z04-9]/.test(c) && !taken.has(c));
    store.keys.set(name, key);
    taken.add(key);
  }
}

export async function poll() {
  const [state] = await Promise.all([get("state"), store.ids ? null : list()]);
  const before = store.state?.version ?? state.version;
  Object.assign(store, { state, trouble: state.error });
  assignKeys(state.classes);
  store.changed();
  if (before[0] !== state.version[0] || !store.ids.length) await list(true);
  else if (before[1] !== state.version[1] || store.stale) await loadCards(true);
}

export async function list(keepPlace = false) {
  const listing = keepPlace ? listings : ++listings;
  const ids = await get("queue", store.filters);
  if (listing !== listings) return;
  if (keepPlace) {
    const kept = store.ids.slice(0, store.grid ? pageStart() + PAGE : store.cursor + 1);
    const known = new Set(kept);
    store.ids = [...kept, ...ids.filter((id) => !known.has(id))];
  } else {
    Object.assign(store, { ids, cursor: 0, selected: new Set() });
  }
  await loadCards(true);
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
  let next = store.selected.size ? pageStart() : store.cursor + 1;
  while (settling && store.cards.get(store.ids[next])?.label) next += 1;
  if (!settling && store.selected.size) next = store.cursor;
  store.selected.clear();
  moveTo(next);
}

// Changes show at once, and are sent one after another. One that is refused is taken back.
function save(show, send, takeBack) {
  edits += 1;
  store.unsaved += 1;
  show();
  saving = saving.then(send).then(
    () => (store.refusal = ""),
    (error) => {
      store.refusal = `Not saved. ${error.message}`;
      takeBack();
    },
  ).then(() => {
    edits += 1;
    store.unsaved -= 1;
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
  const [id] = step.before[0];
  if (!store.ids.includes(id)) store.ids.splice(store.cursor, 0, id);
  moveTo(store.ids.indexOf(id));
}

export function decide(labelOf) {
  const cards = targets();
  if (!cards.length) return;
  const labels = cards.map((card) => [card.id, labelOf(card)]);
  const step = { before: cards.map((card) => [card.id, card.label]) };
  store.history.push(step);
  save(
    () => {
      setLabels(labels);
      if (labels[0][1]) advance();
      else store.changed();
    },
    async () => Object.assign(step, await post("decide", { labels: Object.fromEntries(labels) })),
    () => {
      store.history = store.history.filter((each) => each !== step);
      returnTo(step);
    },
  );
  return labels;
}

export function undo() {
  const step = store.history.pop();
  if (!step) return;
  save(
    () => returnTo(step),
    () => "change" in step && post("undo", { change: step.change }),
    () => store.history.push(step),
  );
  return step;
}

export const allSaved = () => saving;
