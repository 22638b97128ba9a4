/**
 * @typedef {[actor: number, sprite?: number, x?: number, y?: number]} Change
 *   An actor's new pose. Without a sprite, the actor leaves.
 * @typedef {{name: string, summary: string, status: string, captions: string[],
 *   width: number, height: number, actors: number, frames: Change[][]}} Entry
 */

/** @type {(id: string) => any} */
const byId = (id) => document.getElementById(id);

/** @type {{sprites: string[], entries: Entry[]}} Sprites are SVG, with any text escaped. */
const { sprites, entries } = JSON.parse(byId("data").textContent);
const [stage, picker, slider] = ["stage", "picker", "slider"].map(byId);

let entry = entries[0];
let frame = 0;
/** @type {(Change | undefined)[]} What each actor shows. */
let shown = [];
/** @type {number | undefined} Set while it plays. */
let timer;

/** @returns {number} */
const lastFrame = () => entry.frames.length - 1;

/** @returns {number} Milliseconds. A long solution plays faster. */
const stepTime = () => Math.min(450, Math.max(16, 15000 / entry.frames.length)) / byId("speed").value;

/** @param {number} index */
function pick(index) {
  if (!entries[index]) return;
  pause();
  entry = entries[index];
  picker.selectedIndex = index;
  shown = [];
  stage.innerHTML = "<g></g>".repeat(entry.actors);
  stage.setAttribute("viewBox", `0 0 ${entry.width} ${entry.height}`);
  stage.style.maxWidth = `${2 * entry.width}px`;
  byId("summary").textContent = entry.summary;
  byId("summary").className = entry.status;
  byId("controls").hidden = lastFrame() < 1;
  slider.max = lastFrame();
  show(0);
}

/** @param {number} wanted */
function show(wanted) {
  const next = Math.max(0, Math.min(wanted, lastFrame()));
  stage.classList.toggle("gliding", shown.length > 0 && Math.abs(next - frame) === 1);
  stage.style.setProperty("--glide", `${Math.min(220, 0.8 * stepTime())}ms`);
  frame = next;
  /** @type {Change[]} */
  const poses = [];
  for (const changes of entry.frames.slice(0, frame + 1)) {
    for (const change of changes) poses[change[0]] = change;
  }
  [...stage.children].forEach((actor, at) => pose(actor, shown[at], poses[at]));
  shown = poses;
  slider.value = frame;
  slider.ariaValueText = byId("caption").textContent = entry.captions[frame] ?? "";
}

/**
 * @param {SVGElement} actor
 * @param {Change | undefined} before
 * @param {Change | undefined} after
 */
function pose(actor, before, after) {
  const [, sprite, x, y] = after ?? [];
  actor.classList.toggle("arriving", before === undefined && sprite !== undefined);
  if (before === after) return;
  if (sprite !== before?.[1]) actor.innerHTML = sprite === undefined ? "" : sprites[sprite];
  actor.style.transition = before?.[1] === undefined ? "none" : "";
  if (sprite !== undefined) actor.style.transform = `translate(${x}px, ${y}px)`;
}

function advance() {
  show(frame < lastFrame() ? frame + 1 : 0);
  byId("play").textContent = "Pause";
  timer = setTimeout(advance, stepTime());
  if (frame === lastFrame()) pause();
}

function pause() {
  clearTimeout(timer);
  timer = undefined;
  byId("play").textContent = "Play";
}

const togglePlay = () => (timer === undefined ? advance() : pause());

/** @param {number} wanted */
function jump(wanted) {
  pause();
  show(wanted);
}

/** @type {Record<string, () => void>} */
const keys = {
  ArrowLeft: () => jump(frame - 1),
  ArrowRight: () => jump(frame + 1),
  Home: () => jump(0),
  End: () => jump(lastFrame()),
  ArrowUp: () => pick(picker.selectedIndex - 1),
  ArrowDown: () => pick(picker.selectedIndex + 1),
  " ": togglePlay,
};

addEventListener("keydown", (event) => {
  if (!keys[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys[event.key]();
});
byId("back").onclick = keys.ArrowLeft;
byId("forward").onclick = keys.ArrowRight;
byId("play").onclick = togglePlay;
slider.oninput = () => jump(slider.valueAsNumber);
picker.onchange = () => pick(picker.selectedIndex);

picker.append(...entries.map(({ name }) => new Option(name)));
picker.hidden = byId("case-keys").hidden = entries.length < 2;
pick(0);
