// Enlarges a picture, beside the first of its `.views`: its source, or its earlier version.
{
  const part = (name) => document.getElementById(`viewer-${name}`);
  const dialog = document.getElementById("viewer");
  const groupOf = (canvas) => canvas.closest(".views") ?? canvas.parentElement;
  const picturesIn = (element) => [...element.querySelectorAll("button.canvas")];
  let current = null;

  const enlarged = (canvas) => {
    const figure = document.createElement("figure");
    const frame = Object.assign(document.createElement("div"), { className: "frame" });
    const copy = Object.assign(document.createElement("div"), { className: "canvas" });
    copy.style.cssText = canvas.style.cssText;
    copy.append(...[...canvas.querySelectorAll(":scope > img, .map")].map((node) => node.cloneNode(true)));
    frame.append(copy);
    figure.append(frame, Object.assign(document.createElement("figcaption"), { textContent: canvas.dataset.label }));
    return figure;
  };

  const show = (canvas) => {
    const [first, second] = picturesIn(groupOf(canvas));
    current = canvas === first ? (second ?? first) : canvas;
    part("pictures").replaceChildren(...[...new Set([first, current])].map(enlarged));
    part("name").textContent = canvas.closest("[data-name]")?.dataset.name ?? "";
    part("switch").hidden = !part("pictures").querySelector(".map");
    if (!dialog.open) dialog.showModal();
  };

  const step = (by) => {
    const stops = picturesIn(document.querySelector("main")).filter((canvas) => {
      const [first, second] = picturesIn(groupOf(canvas));
      return (canvas !== first || !second) && canvas.offsetParent && !canvas.closest("details:not([open])");
    });
    const next = stops[stops.indexOf(current) + by];
    if (next) show(next);
  };

  document.querySelector("main").addEventListener("click", (event) => {
    const canvas = event.target.closest("button.canvas");
    if (canvas) show(canvas);
  });
  dialog.addEventListener("click", (event) => {
    if (!event.target.closest("header")) dialog.close();
  });
  dialog.addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (by) step(by);
  });
  dialog.addEventListener("close", () => {
    part("map").checked = false;
    current.focus();
  });
  part("previous").addEventListener("click", () => step(-1));
  part("next").addEventListener("click", () => step(1));
  part("close").addEventListener("click", () => dialog.close());
}
