// Presents the page while its address ends in #slide-N. slides.css says where slides end.
const [WIDTH, HEIGHT] = [1280, 720];
const main = document.querySelector("main");
const controls = document.getElementById("controls");
const menu = controls.querySelector("select");
const headings = [...main.querySelectorAll(":scope > .text :is(h1, h2, h3)")];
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

function followAddress() {
  const number = location.hash.match(/^#slide-(\d+)$/)?.[1];
  const leaving = presenting() && !number;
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

const forward = () => show(current + 1);
const back = () => show(current - 1);
const KEYS = {
  " ": forward, ArrowRight: forward, ArrowDown: forward, PageDown: forward,
  ArrowLeft: back, ArrowUp: back, PageUp: back,
  Home: () => show(1), End: () => show(Infinity), f: toggleFullScreen, Escape: leave,
};
addEventListener("keydown", (event) => {
  const action = event.key === " " && event.shiftKey ? back : KEYS[event.key];
  if (!presenting() || !action || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  document.activeElement.blur(); // or Space would also press what was last clicked
  action();
});

for (const [id, action] of Object.entries({ back, forward, leave, full: toggleFullScreen })) {
  controls.querySelector(`#${id}`).addEventListener("click", action);
}
menu.append(...headings.map((heading) => new Option(heading.textContent.replace(/#$/, ""))));
menu.addEventListener("change", () => show(slideOf(headings[menu.selectedIndex])));

// An opened answer may not fit where it was asked for, and Tab may lead to another slide.
for (const details of main.querySelectorAll(":not(#about) > details")) {
  details.addEventListener("toggle", () => {
    if (!presenting()) return;
    narrow();
    show(slideOf(details.open ? details.lastElementChild : details));
  });
}
main.addEventListener("focusin", (event) => presenting() && show(slideOf(event.target)));

const start = document.getElementById("present");
start.hidden = false;
start.addEventListener("click", () => (location.hash = "slide-1"));
for (const event of ["pageshow", "hashchange", "resize"]) addEventListener(event, followAddress);
