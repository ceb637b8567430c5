// Filters, orders and pages the cards. Only one page is laid out, however many there are.
const field = (id) => document.getElementById(id);
const gallery = field("all");
const pageSize = Number(gallery.dataset.pageSize);
const cards = [...gallery.children];
const names = new Map(cards.map((card) => [card, card.querySelector(".name").textContent.toLowerCase()]));
let page = 0;

function wanted(card) {
  return (
    names.get(card).includes(field("search").value.toLowerCase()) &&
    ["group", "run"].every((key) => ["", card.dataset[key]].includes(field(key).value)) &&
    (!field("uncertain").checked || "uncertain" in card.dataset)
  );
}

function turn(to) {
  page = to;
  const direction = Number(field("order").value);
  const found = cards.filter(wanted).sort((a, b) => direction * (a.dataset.value - b.dataset.value));
  const start = page * pageSize;
  const shown = found.slice(start, start + pageSize);
  shown.forEach((card) => (card.hidden = false));
  gallery.replaceChildren(...shown);
  field("place").value = found.length ? `${start + 1}–${start + shown.length} of ${found.length}` : "None";
  field("previous").disabled = page === 0;
  field("next").disabled = start + pageSize >= found.length;
}

function step(by) {
  turn(page + by);
  scrollBy(0, gallery.getBoundingClientRect().top - field("controls").offsetHeight);
}

field("controls").addEventListener("input", () => turn(0));
field("controls").addEventListener("submit", (event) => event.preventDefault());
field("previous").addEventListener("click", () => step(-1));
field("next").addEventListener("click", () => step(1));
turn(0);
