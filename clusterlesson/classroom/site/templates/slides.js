// Presents the page while its address ends in #slide-N. slides.css says where slides end.
const [WIDTH, HEIGHT] = [1280, 720];
const main = document.querySelector("main");
const controls = document.getElementById("controls");
const menu = controls.querySelector("select");
const headings = [...main.querySelectorAll(":scope > .text :is(h1, h2, h3)")];
const answers = [...main.querySelectorAll(":not(#about) > details")];
const closedByScript = new Set();
let current = 1;

const presenting = () => document.body.classList.contains("presenting");
const scale = () => Math.min(innerWidth / WIDTH, innerHeight / HEIGHT);

function slideOf(part) {
  const left = part.getClientRects()[0].left - main.getBoundingClientRect().left;
  return Math.floor((left / scale() + main.scrollLeft + 1) / WIDTH) + 1;
}

function show(number) {
  const count = Math.ceil(main.scrollWidth / WIDTH);
  current = Math.max(1, Math.min(number, count));
  main.scrollLeft = (current - 1) * WIDTH;
  menu.selectedIndex = headings.findLastIndex((heading) => slideOf(heading) <= current);
  controls.querySelector("output").value = `${current} / ${count}`;
  history.replaceState(null, "", `#slide-${current}`);
}

// Text wraps, and goes on to the next slide. A wide table or formula has to be made smaller.
function narrow() {
  for (const part of main.querySelectorAll("table, math[display=block]")) {
    part.style.fontSize = "";
    let size = parseFloat(getComputedStyle(part).fontSize);
    const room = Math.min(part.parentElement.clientWidth, main.clientWidth);
    while (presenting() && size > 8 && part.scrollWidth > room + 1) {
      size -= 0.5;
      part.style.fontSize = `${size}px`;
    }
  }
}

// What the teacher opened while reading the page must not be open for the class.
function closeAnswers() {
  for (const answer of answers.filter((answer) => answer.open)) {
    closedByScript.add(answer);
    answer.open = false;
  }
}

function followAddress() {
  const number = location.hash.match(/^#slide-(\d+)$/)?.[1];
  const leaving = presenting() && !number;
  if (number && !presenting()) closeAnswers();
  document.body.classList.toggle("presenting", Boolean(number));
  document.body.style.setProperty("--scale", scale());
  narrow();
  if (number) show(Number(number));
  if (leaving) document.querySelector(":target")?.scrollIntoView();
}

function leave() {
  if (document.fullscreenElement) document.exitFullscreen();
  location.hash = headings[menu.selectedIndex]?.id ?? "";
}

function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
}

// Tab goes round this slide and the controls. The browser's own order runs through every slide.
function moveFocus(step) {
  const stops = [...main.querySelectorAll("a[href], summary")]
    .filter((part) => part.checkVisibility() && slideOf(part) === current)
    .concat(...controls.querySelectorAll("select, button"));
  const at = stops.indexOf(document.activeElement);
  stops.at((at < 0 && step < 0 ? -1 : at + step) % stops.length).focus();
}

const forward = () => show(current + 1);
const back = () => show(current - 1);
const KEYS = {
  " ": forward, ArrowRight: forward, ArrowDown: forward, PageDown: forward,
  ArrowLeft: back, ArrowUp: back, PageUp: back,
  Home: () => show(1), End: () => show(Infinity), f: toggleFullScreen, Escape: leave,
};
addEventListener("keydown", (event) => {
  if (!presenting() || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "Tab") {
    event.preventDefault();
    moveFocus(event.shiftKey ? -1 : 1);
  }
  const action = event.key === " " && event.shiftKey ? back : KEYS[event.key];
  if (!action) return;
  event.preventDefault();
  document.activeElement.blur(); // or Space would also press what was last clicked
  action();
});

for (const [id, action] of Object.entries({ back, forward, leave, full: toggleFullScreen })) {
  controls.querySelector(`#${id}`).addEventListener("click", action);
}
menu.append(...headings.map((heading) => new Option(heading.textContent.replace(/#$/, ""))));
menu.addEventListener("change", () => show(slideOf(headings[menu.selectedIndex])));

// An opened answer may not fit where it was asked for.
for (const details of answers) {
  details.addEventListener("toggle", () => {
    if (closedByScript.delete(details) || !presenting()) return;
    narrow();
    show(slideOf(details.open ? details.lastElementChild : details));
  });
}
// A screen reader can move the focus to any slide.
main.addEventListener("focusin", (event) => presenting() && show(slideOf(event.target)));

const start = document.getElementById("present");
start.hidden = false;
start.addEventListener("click", () => (location.hash = "slide-1"));
for (const event of ["pageshow", "hashchange", "resize"]) addEventListener(event, followAddress);
