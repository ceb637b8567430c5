// One participant's way through the study. Progress is kept in the browser, and nothing is sent.
const BASE = 32;
const TIME_STEPS = 16;
const BLANK_MS = 250; // between pairs, so that a double tap is one answer
const SIDE_OF_KEY = { ArrowLeft: 0, ArrowUp: 0, 1: 0, ArrowRight: 1, ArrowDown: 1, 2: 1 };
const STORAGE_KEY = `study-${study.name}`;

const field = (id) => document.getElementById(id);
const choices = [...document.querySelectorAll(".choice")];
const digits = (number, length) => number.toString(BASE).toUpperCase().padStart(length, "0");
const randomBelow = (limit) => crypto.getRandomValues(new Uint32Array(1))[0] % limit;
const trials = () => study.schedules[state.schedule];

let state = stored() ?? newState(digits(randomBelow(BASE ** 4), 4) + digits(randomBelow(BASE ** 4), 4), []);
let shownAt = 0;
let latestRequest = 0;

// `answers` has one digit for each pair. `codes` are those of this browser's earlier participants.
function newState(browser, codes) {
  return { browser, codes, schedule: randomBelow(study.schedules.length), started: false, answers: "" };
}

function stored() {
  try {
    return JSON.parse(localStorage.getItem(STORAGE_KEY));
  } catch {
    return null;
  }
}

function update(changes) {
  state = { ...state, ...changes };
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(state));
  } catch {
    field("kept").textContent = "This browser cannot keep your progress, so please do not close or reload the page.";
  }
  render();
}

function render() {
  const screen = !state.started ? "welcome" : state.answers.length < trials().length ? "trial" : "finish";
  const changed = field(screen).hidden;
  for (const main of document.querySelectorAll("main")) main.hidden = main.id !== screen;
  if (changed) field(screen).querySelector("h1").focus();
  for (const choice of choices) choice.disabled = true;
  latestRequest += 1;
  if (screen === "trial") showTrial(state.answers.length, latestRequest);
  if (screen === "finish") showCode();
}

async function showTrial(index, request) {
  const [source, first, second, instructed] = trials()[index];
  const counted = index - study.practice;
  field("place").value =
    counted < 0 ? `Practice ${index + 1} of ${study.practice}` : `${counted + 1} of ${trials().length - study.practice}`;
  field("bar").value = index / trials().length;
  field("back").disabled = index === 0;
  field("trouble").hidden = true;
  choices.forEach((choice, side) => (choice.querySelector("strong").hidden = instructed !== side));

  // Both appear at the same moment, and the clock starts only then.
  const images = [...choices.map((choice) => choice.querySelector("img")), field("source")].filter(Boolean);
  const loaded = images.map((image, place) => {
    image.src = study.pictures[[first, second, source][place]];
    return image.decode();
  });
  const outcomes = await Promise.allSettled([...loaded, new Promise((done) => setTimeout(done, BLANK_MS))]);
  if (request !== latestRequest) return;
  if (outcomes.some((outcome) => outcome.status === "rejected")) {
    field("trouble").hidden = false;
    return;
  }
  // On an upright screen, the pair is stacked if that makes the pictures larger.
  const { clientWidth, clientHeight } = field("pair");
  field("pair").classList.toggle("wide", images[0].naturalWidth / images[0].naturalHeight > clientWidth / clientHeight);
  for (const choice of choices) choice.disabled = false;
  shownAt = performance.now();
  for (const picture of trials()[index + 1]?.slice(0, 3) ?? []) {
    if (picture !== null) new Image().src = study.pictures[picture];
  }
}

function choose(side) {
  if (choices[side].disabled) return;
  const seconds = (performance.now() - shownAt) / 1000;
  const step = Math.round(Math.log(seconds / study.code.shortest) / Math.log(study.code.ratio));
  choices[side].blur(); // or its outline would suggest the same side again
  update({ answers: state.answers + digits(2 * Math.min(Math.max(step, 0), TIME_STEPS - 1) + side, 1) });
}

function goBack() {
  if (state.answers) update({ answers: state.answers.slice(0, -1) });
}

function code() {
  const participant = state.browser + digits(state.codes.length, 2);
  const parts = [study.name, participant, digits(state.schedule, 2), state.answers.slice(study.practice)];
  const { prefix, factor, modulus } = study.code;
  const check = [...parts.join("")].reduce((sum, digit) => (sum * factor + parseInt(digit, BASE) + 1) % modulus, 0);
  return [prefix, ...parts, digits(check, 4)].join("-");
}

function showCode() {
  const text = [...state.codes, code()].join("\n");
  field("code").value = text;
  field("copied").textContent = "";
  field("save").href = URL.createObjectURL(new Blob([`${text}\n`], { type: "text/plain" }));
  field("save").download = `answers-${state.browser}.txt`;
}

async function copyCode() {
  field("code").select();
  try {
    await navigator.clipboard.writeText(field("code").value);
    field("copied").textContent = "Copied. Now paste it into your message.";
  } catch {
    field("copied").textContent = "The code is selected. Copy it, and paste it into your message.";
  }
}

choices.forEach((choice, side) => choice.addEventListener("click", () => choose(side)));
field("start").addEventListener("click", () => update({ started: true }));
field("back").addEventListener("click", goBack);
field("retry").addEventListener("click", render);
field("copy").addEventListener("click", copyCode);
field("another").addEventListener("click", () => update(newState(state.browser, [...state.codes, code()])));
addEventListener("keydown", (event) => {
  if (event.repeat || event.altKey || event.ctrlKey || event.metaKey) return;
  if (!field("welcome").hidden && event.key === "Enter") return update({ started: true });
  if (field("trial").hidden) return;
  if (event.key in SIDE_OF_KEY) choose(SIDE_OF_KEY[event.key]);
  else if (event.key === "Backspace") goBack();
  else return;
  event.preventDefault();
});
// The same study in a second tab.
addEventListener("storage", (event) => {
  if (event.key !== STORAGE_KEY) return;
  state = stored() ?? state;
  render();
});
update({});
