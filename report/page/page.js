"use strict";

// Findings, the map and the turns need no script. This adds the theme switch, the trail, and care for the reader's place.

function setUpTheme() {
  const button = document.getElementById("theme");
  const root = document.documentElement;
  const key = "orunmila-theme";
  button.hidden = false;
  button.addEventListener("click", () => {
    const current = root.dataset.theme || (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
    root.dataset.theme = current === "dark" ? "light" : "dark";
    withStorage((storage) => storage.setItem(key, root.dataset.theme));
  });
  withStorage((storage) => (root.dataset.theme = storage.getItem(key) ?? ""));
}

function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    // A sandboxed page has no storage, and works without.
  }
}

function unfold(node) {
  for (let fold = node.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
}

// focusOn moves the keyboard's place to something that need not be a control.
function focusOn(node) {
  const control = node.matches("details") ? node.firstElementChild : node;
  if (!control.matches("a, summary")) control.tabIndex = -1;
  control.focus({ preventScroll: true });
}

// unfoldTarget opens and returns what the address names, or says that it is not here.
function unfoldTarget() {
  const id = location.hash.slice(1);
  const target = document.getElementById(id);
  const missing = document.getElementById("missing");
  const [, kind, name] = id.match(/^(f|turn|file)-(\w+)/) ?? [];
  const what = { f: `Finding ${name}`, turn: `Turn ${name}`, file: "That file" }[kind];
  missing.hidden = Boolean(target) || !what;
  missing.textContent = missing.hidden ? "" : `${what} is not on this page.`;
  if (target) unfold(target);
  return target;
}

function goToTarget() {
  const target = unfoldTarget();
  if (!target) return;
  target.scrollIntoView();
  focusOn(target);
}

// Each entry of the history remembers the link by which it was left, and where in the window that was.
function setUpLinks() {
  let followed;
  addEventListener("click", (event) => {
    const link = event.target.closest("a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    history.replaceState({ link: [...document.links].indexOf(link), hash: link.hash, top: link.getBoundingClientRect().top }, "");
    followed = link.hash;
    if (link.hash === location.hash) { // the browser would add no entry to go back from
      event.preventDefault();
      history.pushState(null, "");
      goToTarget();
    }
  });
  // The browser scrolls by itself after this event, hence the wait for a frame.
  addEventListener("popstate", ({ state }) => requestAnimationFrame(() => {
    const link = document.links[state?.link];
    if (!link || link.hash !== state.hash) return goToTarget();
    unfoldTarget();
    unfold(link);
    link.focus({ preventScroll: true });
    scrollBy(0, link.getBoundingClientRect().top - state.top);
  }));
  addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || event.target.matches("input, select")) return;
    const close = document.querySelector(".file:target .close");
    const fold = event.target.closest("details[open]");
    if (close && followed === location.hash) history.back();
    else if (close) close.click();
    else if (fold) {
      fold.open = false;
      fold.firstElementChild.focus();
    }
  });
  // After a reload the browser knows the reader's place better than the address does.
  if (performance.getEntriesByType("navigation")[0]?.type === "navigate") goToTarget();
  else unfoldTarget();
}

// Strings are appended as text nodes, so nothing from the record is ever markup.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

function counted(n, noun) {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}

// unpack turns rows of numbers into steps. The columns are those of html_trail.go.
function unpack({ texts, turns }) {
  const columns = ["output", "channel", "subject", "remark", "changes", "outcome", "findings", "ending", "actor", "hosts"];
  return turns.flatMap((packed) => {
    const turn = { ...packed, prompt: texts[packed.prompt], reads: packed.reads.map((n) => texts[n]) };
    return packed.steps.map(([seconds, touchedBy, ...rest]) => {
      const step = { turn, seconds, touchedBy };
      columns.forEach((name, i) => (step[name] = texts[rest[i] ?? 0]));
      return step;
    });
  });
}

// endingOf is "failed" for "failed, exit 1".
function endingOf(step) {
  return step.ending.split(",")[0];
}

// matcher reads the filters. A command that calls a host counts as network too.
function matcher(fields) {
  const containing = (text) => new RegExp(text.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i");
  const [channel, ending, outcome] = [fields.channel.value, fields.ending.value, fields.outcome.value];
  const [path, text] = [containing(fields.path.value), containing(fields.text.value)];
  return (step) =>
    (!channel || step.channel === channel || (channel === "network" && step.hosts !== "")) &&
    (!ending || endingOf(step) === ending) &&
    (!outcome || step.outcome === outcome) &&
    (path.test(step.subject) || path.test(step.changes)) &&
    [step.subject, step.output, step.changes, step.remark, step.actor, step.ending, step.findings].some((field) => text.test(field));
}

function lineageOf(step) {
  const mostNamed = 50;
  const earlier = Math.max(0, step.touchedBy - mostNamed);
  const names = step.turn.reads.slice(earlier, step.touchedBy).join("\n");
  return earlier ? `[${counted(earlier, "earlier file")}]\n${names}` : names;
}

function detailsOf(step) {
  const list = element("dl");
  const add = (title, ...content) => list.append(element("dt", "", title), element("dd", "", ...content));
  const block = (title, text) => text && add(title, element("pre", "", text));
  block("In full", isLong(step) && step.subject);
  block("Output", step.output);
  block("Changed", step.changes);
  block("Touched by (inferred)", lineageOf(step));
  const findings = step.findings.split(/\s/).map((id) => document.getElementById(`f-${id}`)).filter(Boolean);
  if (findings.length) add("Findings", element("ul", "links", ...findings.map(linkTo)));
  return list;
}

// linkTo names a finding in the words that the page has for it.
function linkTo(finding) {
  const tone = [...finding.classList].find((name) => name !== "finding");
  const label = element("span", `stain ${tone}`, finding.querySelector(".stain").textContent);
  const gist = element("span", "", ...finding.querySelector(".gist").cloneNode(true).childNodes);
  return element("li", "", Object.assign(element("a", "", label, gist), { href: `#${finding.id}` }));
}

function isLong(step) {
  return step.subject.length > (innerWidth > 900 ? 60 : 28) || step.subject.includes("\n");
}

function stepItem(step, outcomes) {
  const outcome = outcomes.get(step.outcome);
  const tag = (className, text) => text && element("span", className, text);
  const clock = step.turn.start ? new Date((step.turn.start + step.seconds) * 1000).toTimeString().slice(0, 8) : "";
  const cells = [
    element("time", "", clock),
    tag("channel", step.channel),
    element("code", ["read", "write", "disk"].includes(step.channel) ? "path" : "", step.subject),
    element("span", "tags", tag("who", step.hosts), tag("who", step.actor), tag("measure", step.remark),
      tag(endingOf(step) === "failed" ? "failed" : "", step.ending), tag("stain", outcome?.name)),
  ];
  const item = element("li", `step ${outcome?.tone ?? "plain"}`);
  if (step.output || step.changes || step.touchedBy || step.findings || isLong(step)) {
    const fold = element("details", "", element("summary", "row", ...cells));
    fold.addEventListener("toggle", () => fold.append(detailsOf(step)), { once: true });
    item.append(fold);
  } else {
    item.append(element("div", "row", ...cells));
  }
  return item;
}

function turnHeading(turn) {
  const folded = turn.folded ? ` (${counted(turn.folded, "step")} left out)` : "";
  return element("h3", "", `Turn ${turn.number}${folded}`, element("span", "", turn.prompt));
}

function setUpTrail(data) {
  const pageSize = 200;
  const ids = ["filters", "steps", "more", "matches", "left-out"];
  const [form, list, more, matches, leftOut] = ids.map((id) => document.getElementById(id));
  const steps = unpack(data);
  const stained = [...form.elements.outcome.options].filter((option) => option.value);
  const outcomes = new Map(stained.map((option) => [option.value, { name: option.text, tone: option.dataset.tone }]));
  let matching = steps;
  let shown = 0;
  let applied;

  function showMore() {
    for (const end = Math.min(matching.length, shown + pageSize); shown < end; shown++) {
      const step = matching[shown];
      if (step.turn !== matching[shown - 1]?.turn) list.append(turnHeading(step.turn), element("ol"));
      list.lastChild.append(stepItem(step, outcomes));
    }
    more.hidden = shown === matching.length;
    const all = counted(steps.length, "step");
    const total = matching.length === steps.length ? all : `${matching.length.toLocaleString("en")} of ${all} match`;
    matches.textContent = more.hidden ? total : `${total}; the first ${shown.toLocaleString("en")} are shown`;
  }

  function filter() {
    const chosen = JSON.stringify([...new FormData(form)]);
    if (chosen === applied) return;
    applied = chosen;
    [matching, shown] = [steps.filter(matcher(form.elements)), 0];
    list.replaceChildren();
    showMore();
  }

  function offer(menu, values) {
    for (const value of [...new Set(values)].filter(Boolean).sort()) menu.add(new Option(value, value));
  }

  offer(form.elements.channel, steps.flatMap((step) => [step.channel, step.hosts && "network"]));
  offer(form.elements.ending, ["failed", ...steps.map(endingOf)]);
  form.hidden = false;
  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  // A browser puts back the form's values, without an event, when the reader returns.
  addEventListener("pageshow", () => setTimeout(filter));
  more.addEventListener("click", () => {
    const first = shown;
    showMore();
    focusOn(list.querySelectorAll(".row")[first]);
  });
  leftOut.hidden = !data.leftOut;
  const command = element("code", "", "orunmila trail --format text");
  leftOut.append(`Left out to keep the page small: ${data.leftOut}. `, command, " prints everything.");
  filter();
}

setUpTheme();
if (document.getElementById("trail")) setUpTrail(JSON.parse(document.getElementById("trail-data").textContent));
setUpLinks();
