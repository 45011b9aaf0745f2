"use strict";

// Findings, the map and the turns need no script. This adds the theme switch and the trail.

function setUpTheme() {
  const button = document.getElementById("theme");
  const root = document.documentElement;
  button.hidden = false;
  button.addEventListener("click", () => {
    const current = root.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
    root.dataset.theme = current === "dark" ? "light" : "dark";
  });
}

// A link may lead to something that is folded away.
function unfoldTarget() {
  const target = document.getElementById(location.hash.slice(1));
  for (let fold = target?.closest("details"); fold; fold = fold.parentElement.closest("details")) {
    fold.open = true;
  }
  target?.scrollIntoView();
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
  return turns.flatMap((packed) => {
    const turn = { ...packed, prompt: texts[packed.prompt], reads: packed.reads.map((n) => texts[n]) };
    return packed.steps.map(([seconds, touchedBy, ...rest]) => {
      const [channel, subject = "", remark = "", output = "", changes = "", outcome = "", findings = "", ending = "", actor = "", hosts = ""] = rest.map((n) => texts[n]);
      return { turn, seconds, touchedBy, channel, subject, remark, output, changes, outcome, findings, ending, actor, hosts };
    });
  });
}

// matcher reads the filters. A command that calls a host counts as network too.
function matcher(fields) {
  const containing = (text) => new RegExp(text.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i");
  const [channel, outcome] = [fields.channel.value, fields.outcome.value];
  const [path, text] = [containing(fields.path.value), containing(fields.text.value)];
  return (step) =>
    (!channel || step.channel === channel || (channel === "network" && step.hosts !== "")) &&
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
  if (step.findings) {
    add("Findings", ...step.findings.split(" ").map((id) => Object.assign(element("a", "", `#${id}`), { href: `#f-${id}` })));
  }
  return list;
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
    element("code", "", step.subject),
    element("span", "tags", tag("who", step.hosts), tag("who", step.actor), tag("measure", step.remark), tag("ending", step.ending), tag("stain", outcome?.name)),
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
  const [form, list, more, matches, leftOut] = ["filters", "steps", "more", "matches", "left-out"].map((id) => document.getElementById(id));
  const steps = unpack(data);
  const stained = [...form.elements.outcome.options].filter((option) => option.value);
  const outcomes = new Map(stained.map((option) => [option.value, { name: option.text, tone: option.dataset.tone }]));
  let matching = steps;
  let shown = 0;

  function showMore() {
    for (const end = Math.min(matching.length, shown + pageSize); shown < end; shown++) {
      const step = matching[shown];
      if (step.turn !== matching[shown - 1]?.turn) list.append(turnHeading(step.turn), element("ol"));
      list.lastChild.append(stepItem(step, outcomes));
    }
    more.hidden = shown === matching.length;
    const total = matching === steps ? counted(steps.length, "step") : `${matching.length.toLocaleString("en")} of ${counted(steps.length, "step")} match`;
    matches.textContent = more.hidden ? total : `${total}; the first ${shown.toLocaleString("en")} are shown`;
  }

  function filter() {
    const found = steps.filter(matcher(form.elements));
    [matching, shown] = [found.length === steps.length ? steps : found, 0];
    list.replaceChildren();
    showMore();
  }

  const channels = new Set(steps.flatMap((step) => (step.hosts ? [step.channel, "network"] : [step.channel])));
  for (const channel of [...channels].sort()) form.elements.channel.add(new Option(channel, channel));
  form.hidden = false;
  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  more.addEventListener("click", showMore);
  leftOut.hidden = !data.leftOut;
  leftOut.append(`Left out to keep the page small: ${data.leftOut}. `, element("code", "", "orunmila trail --format text"), " prints everything.");
  showMore();
}

setUpTheme();
if (document.getElementById("trail")) setUpTrail(JSON.parse(document.getElementById("trail-data").textContent));
addEventListener("hashchange", unfoldTarget);
unfoldTarget();
