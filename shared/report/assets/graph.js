// The event-flow graph: a map of which window opens which, each window's events, and the edges of the chosen one.

const { windows, events } = JSON.parse(document.getElementById("graph-data").textContent);
const graphSearch = document.querySelector("#graph input[type=search]");
const stateBoxes = [...document.querySelectorAll("#graph input[type=checkbox]")];
const isCovered = (event) => event.state === "covered" || event.state === "regained";

/** Strings among the children become text, never markup. */
function make(tag, attributes, ...children) {
  const [name, isSvg] = tag.split(":").reverse();
  const element = isSvg ? document.createElementNS("http://www.w3.org/2000/svg", name) : document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  for (const child of children.flat()) element.append(child);
  return element;
}

for (const frame of windows) Object.assign(frame, { events: [], opens: new Set(), title: frame.title || "(untitled)" });
for (const event of events) Object.assign(event, { frame: windows[event.window], previous: [] });
for (const event of events) {
  event.next = event.next.map((position) => events[position]);
  for (const follower of event.next) follower.previous.push(event);
  event.frame.events.push(event);
  for (const position of event.opens) event.frame.opens.add(windows[position]);
}
for (const frame of windows) {
  const covered = frame.events.filter(isCovered).length;
  frame.share = covered / (frame.events.length || 1);
  frame.count = `${covered} of ${frame.events.length}`;
}

/** The windows in reading order, each below the first one that leads to it from the start. */
function arrange() {
  const ordered = [];
  let row = 0;
  const place = (frame) => {
    frame.row = row;
    ordered.push(frame);
    frame.children.forEach(place);
    if (!frame.children.length) row++;
  };
  for (const root of [...windows.filter((frame) => frame.initial), ...windows]) {
    if (root.depth !== undefined) continue;
    root.depth = 0;
    const queue = [root];
    for (const frame of queue) {
      frame.children = [...frame.opens].filter((child) => child.depth === undefined);
      for (const child of frame.children) child.depth = frame.depth + 1;
      queue.push(...frame.children);
    }
    place(root);
  }
  return ordered;
}

function drawMap(ordered) {
  const [width, height, column, line] = [232, 28, 280, 34];
  const links = ordered.flatMap((frame) => frame.children.map((child) => {
    const [x, y, childY] = [frame.depth * column + width, frame.row * line + height / 2, child.row * line + height / 2];
    const turn = childY > y ? `V${childY - 8}q0 8 8 8` : "";
    return make("svg:path", { d: `M${x} ${y}h20${turn}H${child.depth * column - 2}m-5 -4l5 4l-5 4` });
  }));
  const nodes = ordered.map((frame, position) => {
    const title = frame.title.length > 21 ? frame.title.slice(0, 20) + "…" : frame.title;
    return make("svg:a", { href: `#window-${position}`, transform: `translate(${frame.depth * column + 1} ${frame.row * line + 1})` },
      make("svg:title", {}, frame.title),
      make("svg:rect", { width, height, rx: 6 }),
      make("svg:rect", { width: width * frame.share, height, rx: 6, fill: "var(--green)", opacity: 0.25 }),
      make("svg:text", { x: 9, y: 18 }, title),
      make("svg:text", { x: width - 8, y: 18, "text-anchor": "end", class: "soft" }, frame.count));
  });
  const most = (key) => Math.max(...ordered.map((frame) => frame[key]));
  const size = { width: most("depth") * column + width + 2, height: most("row") * line + height + 2 };
  document.getElementById("map").append(make("svg:svg", size, links, nodes));
}

function chip(event, label) {
  const button = make("button", { class: `event ${event.state}`, title: event.step }, label);
  button.addEventListener("click", () => choose(event));
  return button;
}

function drawWindow(frame, position) {
  const groups = [...Map.groupBy(frame.events, (event) => event.group)].map(([group, members]) => {
    for (const event of members) event.chip = chip(event, event.name);
    return make("div", { class: "group" }, make("span", { class: "soft" }, group), make("div", {}, members.map((event) => event.chip)));
  });
  frame.card = make("details", { class: "card window covered", id: `window-${position}` },
    make("summary", {},
      make("span", {}, make("b", {}, frame.title), make("span", { class: "soft" }, frame.modal ? "modal" : "")),
      make("span", { class: "track" }, make("i", { style: `width: ${frame.share * 100}%` })),
      make("span", { class: "number soft" }, frame.count)),
    make("div", { class: "body" }, groups));
  frame.card.open = position === 0 || events.length <= 80;
  return frame.card;
}

function choose(chosen) {
  for (const event of events) {
    event.chip.setAttribute("aria-pressed", event === chosen);
    event.chip.classList.toggle("follows", chosen.next.includes(event));
  }
  chosen.frame.card.open = true;
  chosen.chip.scrollIntoView({ block: "nearest" });
  const label = (event) => (event.frame === chosen.frame ? event.name : `${event.frame.title} › ${event.name}`);
  const list = (title, members) => (members.length ? [make("h3", {}, title), ...members.map((event) => chip(event, label(event)))] : []);
  const opened = chosen.opens.map((position) => windows[position].title).join(", ");
  document.getElementById("chosen").replaceChildren(
    make("h3", {}, chosen.name),
    make("code", {}, chosen.step),
    make("p", { class: "soft" }, chosen.skipped ? `Not fired by the rip: ${chosen.skipped}.` : `${chosen.kind}${opened && ": "}${opened}.`),
    make("p", { class: "soft" }, `Scripts cover ${chosen.next.length} of the ${chosen.followers} pairs that start here.`),
    ...list("Always comes straight after", chosen.dominator === null ? [] : [events[chosen.dominator]]),
    ...list("In scripts, comes after", chosen.previous),
    ...list("In scripts, is followed by", chosen.next),
    ...list("Its window is opened by", events.filter((event) => event.opens.includes(chosen.window))));
}

function filterEvents() {
  const states = stateBoxes.filter((box) => box.checked).map((box) => box.value);
  for (const event of events) {
    event.chip.hidden = !states.includes(event.state) || !matches(graphSearch, `${event.frame.title} ${event.group} ${event.name}`);
  }
  const shown = events.filter((event) => !event.chip.hidden).length;
  for (const part of document.querySelectorAll("#graph :is(.group, .window)")) {
    part.hidden = shown < events.length && !part.querySelector(".event:not([hidden])");
    if (shown < events.length) part.open = true;
  }
  document.getElementById("map").hidden = shown < events.length;
  document.querySelector("#graph output").textContent = `${shown} of ${events.length} events`;
}

const orderedWindows = arrange();
drawMap(orderedWindows);
document.getElementById("windows").append(...orderedWindows.map(drawWindow));
document.querySelector("#graph .tools").addEventListener("input", filterEvents);
filterEvents();
