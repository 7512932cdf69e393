// Steps through the traces of a page. Users' text reaches the page only as text nodes.
"use strict";

/**
 * @typedef {{label: string, text?: string, old?: string, mark?: string, abstract?: boolean, children?: Tree[]}} Tree
 * @typedef {{lane: number, changes: string[]}} LaneTouch
 * @typedef {{action: string, place?: string, source?: string, abstract?: string, touches: LaneTouch[], trees: Object<number, ?Tree>}} Frame
 * @typedef {{lanes: string[], frames: Frame[], loop: number, ending: string, compact: boolean, refines: boolean}} Timeline
 */

/** With more lanes than this, a lane is too narrow for words. */
const MOST_WIDE_LANES = 6;
/** The pixels that a lane needs for its name, written downwards. */
const NARROW_LANE = 16;
/** The pixels left free beside squeezed lanes, for the name of the last. */
const DENSE_MARGIN = 48;

/**
 * @param {string} className
 * @param {...(Node|string)} children
 * @returns {HTMLElement}
 */
function box(className, ...children) {
  const element = document.createElement("div");
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {string} className
 * @param {string} text
 * @returns {HTMLElement}
 */
function words(className, text) {
  return Object.assign(document.createElement("span"), { className, textContent: text });
}

/**
 * @param {HTMLElement} element
 * @param {Object<string, string|number>} variables
 * @returns {HTMLElement}
 */
function styled(element, variables) {
  for (const [name, value] of Object.entries(variables)) element.style.setProperty(`--${name}`, String(value));
  return element;
}

/**
 * @param {Tree} tree
 * @returns {HTMLElement}
 */
function drawTree(tree) {
  const line = box(`line ${tree.mark ?? ""}`, words("name", tree.label));
  if (tree.old) line.append(" ", words("faint", `${tree.old} →`));
  if (tree.text) line.append(" ", words("value", tree.text));
  return box("node", line, ...(tree.children ?? []).map(drawTree));
}

/**
 * Scrolls a pane, and never the page, until an element shows.
 * @param {HTMLElement} pane
 * @param {Element} element
 * @param {{top: number, left: number}} covered how much of the pane its sticky parts hide
 */
function reveal(pane, element, covered) {
  const outer = pane.getBoundingClientRect();
  const inner = element.getBoundingClientRect();
  const top = outer.top + covered.top, bottom = outer.top + pane.clientHeight;
  const left = outer.left + covered.left, right = outer.left + pane.clientWidth;
  if (inner.top < top || inner.bottom > bottom) pane.scrollTop += (inner.top + inner.bottom - top - bottom) / 2;
  if (inner.left < left || inner.right > right + 1) pane.scrollLeft += (inner.left + inner.right - left - right) / 2;
}

/** One trace: its timeline, the current move and the state after it. */
class Viewer {
  /**
   * @param {HTMLElement} section
   * @param {Timeline} timeline
   */
  constructor(section, timeline) {
    this.section = section;
    this.timeline = timeline;
    this.last = timeline.frames.length - 1;
    this.current = 0;
    this.wide = timeline.lanes.length <= MOST_WIDE_LANES;
    /** @type {HTMLElement[]} */
    this.rows = [];
    styled(section, { wanted: `${Math.max(400, 32 * this.last + 150)}px` });
    section.classList.toggle("refines", timeline.refines);
    this.slider = /** @type {HTMLInputElement} */ (this.part("input"));
    this.slider.max = String(this.last);
    this.slider.addEventListener("input", () => this.show(Number(this.slider.value)));
    for (const button of section.querySelectorAll("button")) {
      button.addEventListener("click", () => this.press(button.dataset.key ?? ""));
    }
  }

  /**
   * @param {string} selector
   * @returns {HTMLElement}
   */
  part(selector) {
    return /** @type {HTMLElement} */ (this.section.querySelector(selector));
  }

  /** Draws the timeline, once. A page may have hundreds, so each waits until it is near the screen. */
  draw() {
    if (this.rows.length > 0) return;
    const { lanes, frames, ending, compact } = this.timeline;
    const pane = this.part(".timeline");
    const heads = box("heads", box("label"), ...lanes.map((name) => Object.assign(box("head", name), { title: name })));
    this.rows = frames.map((frame, number) => this.drawRow(frame, number));
    pane.replaceChildren(heads);
    for (const row of this.rows) pane.append(row);
    if (ending) pane.append(box("ending", ending));
    const longest = frames.reduce((most, frame) => Math.max(most, frame.action.length), 0);
    styled(pane, { label: `min(${longest + String(this.last).length + 6}ch, ${pane.clientWidth * 0.45}px)` });
    const room = pane.clientWidth - this.part(".label").offsetWidth;
    // Hundreds of lanes are squeezed until they fit, so that the shape of the whole run shows.
    const dense = !this.wide && room < NARROW_LANE * lanes.length;
    const lane = dense ? (room - DENSE_MARGIN) / lanes.length : Math.max(this.wide ? 80 : 0, Math.floor(room / (lanes.length || 1)));
    pane.classList.toggle("dense", dense);
    pane.classList.toggle("narrow", !this.wide && !dense);
    styled(pane, { lanes: lanes.length, lane: `${lane}px` });
    this.part(".state").classList.toggle("compact", compact);
    this.show(0);
  }

  /**
   * @param {Frame} frame
   * @param {number} number
   * @returns {HTMLElement}
   */
  drawRow(frame, number) {
    const cells = box("cells");
    if (frame.touches.length > 1) {
      const lanes = frame.touches.map((touch) => touch.lane);
      cells.append(styled(box("link"), { from: Math.min(...lanes), to: Math.max(...lanes) }));
    }
    frame.touches.forEach((touch, i) => {
      const text = touch.changes.join(", ");
      const mark = styled(box(i === 0 ? "touch own" : "touch"), { at: touch.lane });
      mark.textContent = this.wide ? text : "";
      mark.title = `${this.timeline.lanes[touch.lane]} ${text}`;
      cells.append(mark);
    });
    const numeral = String(number || "").padStart(String(this.last).length);
    const label = Object.assign(box("label", words("faint", `${numeral} `), frame.action), { title: frame.action });
    const row = box("row", label, cells);
    const { loop } = this.timeline;
    if (loop >= 0 && number > loop) {
      row.classList.add("looped");
      row.classList.toggle("loop-start", number === loop + 1);
      row.classList.toggle("loop-end", number === this.last);
    }
    row.addEventListener("click", () => this.show(number));
    return row;
  }

  /**
   * Acts on a key. Stepping past the end of a loop goes round it again.
   * @param {string} key
   * @returns {boolean} whether the key means anything here
   */
  press(key) {
    const { loop } = this.timeline;
    const next = this.current === this.last && loop >= 0 ? loop + 1 : this.current + 1;
    const target = { Home: 0, ArrowLeft: this.current - 1, ArrowRight: next, End: this.last }[key];
    if (target === undefined) return false;
    this.draw();
    this.part(".panes").scrollIntoView({ block: "nearest" });
    this.show(Math.max(0, Math.min(this.last, target)));
    return true;
  }

  /** @param {number} number the move after which to show the state */
  show(number) {
    this.current = number;
    const frame = this.timeline.frames[number];
    this.slider.value = String(number);
    this.part("output").textContent = `move ${number} of ${this.last}`;
    this.part(".move h3").textContent = frame.action;
    this.part(".place").textContent = frame.place ?? "";
    this.part(".source").textContent = number === 0 ? "Step with ← and →, or click a move." : frame.source ?? "";
    this.part(".does").textContent = frame.abstract ?? "";
    this.showRow(frame);
    this.showState();
  }

  /** @param {Frame} frame */
  showRow(frame) {
    this.rows.forEach((row, i) => {
      row.classList.toggle("current", i === this.current);
      row.classList.toggle("later", i > this.current);
    });
    this.section.querySelectorAll(".head").forEach((head, i) => head.classList.toggle("current", i === frame.touches[0]?.lane));
    styled(this.part(".timeline"), { "current-lane": frame.touches[0]?.lane ?? 0 });
    const row = this.rows[this.current];
    const covered = { top: this.part(".heads").offsetHeight, left: this.part(".label").offsetWidth };
    const own = row.querySelector(".own");
    if (own) reveal(this.part(".timeline"), own, covered);
    else this.part(".timeline").scrollTo(0, 0);
  }

  showState() {
    /** @type {(?Tree)[]} */
    const trees = [];
    for (const frame of this.timeline.frames.slice(0, this.current + 1)) Object.assign(trees, frame.trees);
    for (const abstract of [false, true]) {
      const pane = this.part(abstract ? ".abstract .state" : ".state");
      pane.replaceChildren(...trees.flatMap((tree) => (tree && Boolean(tree.abstract) === abstract ? [drawTree(tree)] : [])));
      const change = pane.querySelector(".changed, .added, .removed");
      if (change) reveal(pane, change, { top: 0, left: 0 });
    }
  }
}

/** @type {Object<string, Timeline>} */
const timelines = JSON.parse(document.getElementById("timelines")?.textContent ?? "{}");
const viewers = [...document.querySelectorAll("section.trace")].map(
  (section) => new Viewer(/** @type {HTMLElement} */ (section), timelines[section.id]),
);
/** @type {Viewer|undefined} the viewer that the keys step */
let active;

/** @param {Viewer|undefined} viewer */
function activate(viewer) {
  active?.section.classList.remove("active");
  active = viewer;
  active?.section.classList.add("active");
}

/**
 * @param {Viewer} viewer
 * @returns {number} how many pixels of its height are on the screen
 */
function showing(viewer) {
  const { top, bottom } = viewer.section.getBoundingClientRect();
  return Math.min(bottom, innerHeight) - Math.max(top, 0);
}

/** Hands the keys to the trace that fills most of the screen, unless the active one still shows well. */
function follow() {
  if (viewers.length === 0 || (active && showing(active) > innerHeight / 3)) return;
  activate(viewers.reduce((best, viewer) => (showing(viewer) > showing(best) ? viewer : best)));
}

function followAnchor() {
  activate(viewers.find((viewer) => `#${viewer.section.id}` === location.hash));
  if (!active) follow();
}

for (const viewer of viewers) {
  viewer.section.addEventListener("pointerdown", () => activate(viewer));
  viewer.section.addEventListener("focusin", () => activate(viewer));
  new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && viewer.draw(), { rootMargin: "100%" })
    .observe(viewer.section);
}
addEventListener("scroll", follow);
addEventListener("hashchange", followAnchor);
addEventListener("keydown", (event) => {
  if (!event.altKey && !event.ctrlKey && !event.metaKey && active?.press(event.key)) event.preventDefault();
});
followAnchor();
