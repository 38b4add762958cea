// The controls. A frame is drawn only after something has changed.

import init, { Demo } from "./module/inpass_web.js";

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 */
function find(selector, type) {
  const element = document.querySelector(selector);
  if (element instanceof type) return element;
  throw new Error(`The page has no ${selector}`);
}

const status = find("output", HTMLOutputElement);
const chosen = find("select", HTMLSelectElement);
const shadow = find("#shadow", HTMLInputElement);
const sliders = ["#x", "#y", "#z"].map((axis) => find(axis, HTMLInputElement));

/** @param {string} text */
function report(text) {
  status.value = text;
  status.ariaBusy = "false";
}

addEventListener("error", (event) => report(event.message));

await init();
const demo = await Demo.open(find("canvas", HTMLCanvasElement), new URLSearchParams(location.search).has("legacy"));
let request = 0;

function redraw() {
  status.ariaBusy = "true";
  cancelAnimationFrame(request);
  request = requestAnimationFrame(() => report(`${demo.backend()}: ${demo.draw()}`));
}

function showChosenLight() {
  const position = demo.position(chosen.selectedIndex);
  for (const [axis, slider] of sliders.entries()) slider.valueAsNumber = position[axis];
  shadow.checked = demo.has_shadow(chosen.selectedIndex);
}

function chooseLastLight() {
  chosen.replaceChildren(...demo.lights().map((kind, index) => new Option(`${index + 1}: ${kind}`)));
  chosen.selectedIndex = chosen.length - 1;
  showChosenLight();
  redraw();
}

for (const kind of ["point", "spot"]) {
  find(`#add-${kind}`, HTMLButtonElement).addEventListener("click", () => {
    demo.add_light(kind === "spot");
    chooseLastLight();
  });
}
for (const slider of sliders) {
  slider.addEventListener("input", () => {
    const [x, y, z] = sliders.map((axis) => axis.valueAsNumber);
    demo.set_position(chosen.selectedIndex, x, y, z);
    redraw();
  });
}
shadow.addEventListener("change", () => {
  demo.set_shadow(chosen.selectedIndex, shadow.checked);
  redraw();
});
chosen.addEventListener("change", showChosenLight);

find("fieldset", HTMLFieldSetElement).disabled = false;
chooseLastLight();
