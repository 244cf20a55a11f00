"use strict";

const MILLISECONDS_A_STEP = 700;
const SMALLEST_TEXT = 10; // in px, as in page.css
const GAP = 4; // in px, between the parts of a brief list
const CELL_EDGES = 5; // in px: a cell's borders, and the gap to the next
const CHARACTER_WIDTH = 0.61; // as a share of the text's size
const data = JSON.parse(document.getElementById("data").textContent);
const slider = document.getElementById("slider");
const playButton = document.getElementById("play");
let timer = null;
let furthest = 0; // the slider's notch

function element(tag, kinds, text) {
  const made = document.createElement(tag);
  made.className = kinds;
  made.textContent = text;
  return made;
}

// Return the largest size at which a text of this length fits a width, in the font of figures.
function fittingSize(length, width) {
  return width / (CHARACTER_WIDTH * length);
}

function drawCell([text, kinds, pencilled, struck], width) {
  const cell = element("div", `cell ${kinds}`, text);
  const longestWord = Math.max(2, ...text.split(" ").map((word) => word.length));
  cell.style.setProperty("--fitting", `${fittingSize(longestWord, width)}px`);
  if (pencilled.length > 0) cell.append(drawCandidates(pencilled, struck, width));
  return cell;
}

// Show each candidate in its own place if they can be read so, or else as much as fits.
function drawCandidates(pencilled, struck, width) {
  const marks = pencilled.map((mark, i) => element(struck.includes(i) ? "s" : "span", "", mark));
  const across = Math.ceil(Math.sqrt(marks.length));
  const longest = Math.max(...pencilled.map((mark) => mark.length));
  const size = fittingSize(Math.max(2, longest) + 0.3, width / across);
  if (size >= SMALLEST_TEXT) {
    const places = element("div", "pencil", "");
    places.style.setProperty("--across", across);
    places.style.fontSize = `${size}px`;
    places.append(...marks);
    return places;
  }
  const shown = marks.filter((mark) => mark.textContent);
  const left = shown.filter((mark) => mark.tagName !== "S").map((mark) => mark.textContent);
  const counts = [element("span", "", `${left.length} left`)];
  if (struck.length > 0) counts.push(element("s", "", `${struck.length} out`));
  const withRange = (...parts) => [...parts.map((part) => element("span", "", part)), ...counts];
  const [low, high] = [left[0], left.at(-1)];
  const list = element("div", "brief", "");
  const forms = [shown];
  if (left.length > 1) forms.push(withRange(`${low}..${high}`), withRange(low, "to", high));
  list.append(...(forms.find((parts) => fits(parts, width)) ?? counts));
  return list;
}

// Tell whether these parts fit a square, in lines of the smallest text.
function fits(parts, width) {
  let [lines, used] = [1, -GAP];
  for (const part of parts) {
    const own = part.textContent.length * CHARACTER_WIDTH * SMALLEST_TEXT;
    if (own > width) return false;
    used += GAP + own;
    if (used > width) [lines, used] = [lines + 1, own];
  }
  return lines * SMALLEST_TEXT * 1.1 <= width;
}

function sharedLength(key, other) {
  const place = key.findIndex((value, i) => value !== other[i]);
  return place === -1 ? key.length : place;
}

class Panel {
  constructor(search) {
    this.frames = search.frames;
    this.last = search.frames.length - 1;
    this.columns = search.columns;
    this.behind = 0;
    this.root = document.getElementById("panel").content.firstElementChild.cloneNode(true);
    this.part("h2").textContent = search.name;
    this.part(".about").textContent = search.about;
    this.part(".note").textContent = search.note;
    this.part(".total").textContent = search.total;
    this.part(".grid").style.setProperty("--columns", search.columns);
    this.part(".tree").insertAdjacentHTML("afterbegin", search.tree);
    this.part(".step").onclick = () => this.moveAlone(this.position + 1);
    this.part(".skip").onclick = () => this.moveAlone(this.frame.afterBranch);
    this.part(".line-up").onclick = () => this.bringOthers();
    this.root.classList.toggle("not-shown", this.last < 0);
    document.querySelector("main").append(this.root);
  }

  part(selector) {
    return this.root.querySelector(selector);
  }

  get frame() {
    return this.frames[this.position];
  }

  // A panel keeps its own distance from the slider, so that one notch is one step for each.
  get position() {
    return Math.max(0, Math.min(furthest - this.behind, this.last));
  }

  draw() {
    const grid = this.part(".grid");
    const width = grid.clientWidth / this.columns - CELL_EDGES;
    grid.replaceChildren(...this.frame.cells.map((number) => drawCell(data.cells[number], width)));
    this.part(".sentence").textContent = this.frame.sentence;
    this.part(".nodes").textContent = this.frame.nodes;
    this.part(".to-come").style.left = `${100 * this.frame.share}%`;
  }

  // Return the first of the steps that share the most first cells with this key.
  nearestTo(key) {
    const shared = this.frames.map((frame) => sharedLength(key, frame.key));
    return shared.indexOf(Math.max(...shared));
  }

  bringOthers() {
    move((panel) => (panel === this ? this.position : panel.nearestTo(this.frame.key)));
  }

  moveAlone(position) {
    move((panel) => (panel === this ? Math.min(position, this.last) : panel.position));
  }
}

// Put each panel at a step of its own.
function move(target) {
  const positions = panels.map(target);
  const most = Math.max(0, ...positions);
  panels.forEach((panel, i) => (panel.behind = most - positions[i]));
  slideTo(most);
}

function slideTo(notch) {
  if (notch <= 0) panels.forEach((panel) => (panel.behind = 0));
  const end = Math.max(0, ...panels.map((panel) => panel.last + panel.behind));
  furthest = Math.max(0, Math.min(notch, end));
  slider.max = end;
  slider.value = furthest;
  panels.forEach((panel) => panel.draw());
}

function pause() {
  clearInterval(timer);
  timer = null;
  playButton.textContent = "Play";
}

function step() {
  slideTo(furthest + 1);
  if (panels.every((panel) => panel.position === panel.last)) pause();
}

function playOrPause() {
  if (timer !== null) return pause();
  timer = setInterval(step, MILLISECONDS_A_STEP);
  playButton.textContent = "Pause";
}

const start = () => slideTo(0);
const back = () => slideTo(furthest - 1);
const skip = () => move((panel) => panel.frame.afterBranch);
const redraw = () => slideTo(furthest);

const panels = data.searches.map((search) => new Panel(search)).filter((panel) => panel.last >= 0);
const haveKeys = panels.every((panel) => panel.frames.some((frame) => frame.key.length > 0));
document.body.classList.toggle("can-line-up", panels.length > 1 && haveKeys);
document.body.classList.toggle("has-no-steps", panels.length === 0);
slider.oninput = () => slideTo(Number(slider.value));
for (const [id, action] of Object.entries({ start, back, step, skip, play: playOrPause })) {
  document.getElementById(id).onclick = action;
}

const keys = { ArrowRight: step, ArrowLeft: back, s: skip, S: skip, Home: start, " ": playOrPause };
document.addEventListener("keydown", (event) => {
  if (event.key in keys && !(event.altKey || event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    keys[event.key]();
  }
});
// Otherwise a space would also press the button that was last used.
document.addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
window.addEventListener("resize", redraw);
window.addEventListener("pageshow", redraw);
start();
