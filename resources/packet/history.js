// What a rater's entries come to, question by question. It follows workbench/domain/rating/history.py.
"use strict";

const SKIPPED = ":skipped", FLAGGED = ":flagged";
const timeOf = (entry) => Date.parse(entry.at);
const sorted = (object) => JSON.stringify(Object.entries(object ?? {}).sort());
const bare = (...objects) => Object.assign(Object.create(null), ...objects);

function partsOf(entry) {
  return bare(entry.answers, entry.skipped && { [SKIPPED]: "yes" }, entry.flagged && { [FLAGGED]: "yes" });
}

function asFields({ [SKIPPED]: skipped, [FLAGGED]: flagged, ...answers }) {
  const given = Object.entries(answers).filter(([, value]) => value);
  return { answers: Object.fromEntries(given), skipped: Boolean(skipped), flagged: Boolean(flagged) };
}

// Of rivals, the later, unless that would hide a critical answer. Comments are all kept.
function counted(question, values) {
  const within = (text) => values.some((other) => other !== text && other.includes(text));
  if (question?.typed) return values.filter((text) => !within(text)).join("\n");
  const critical = (value) => question?.options.some((each) => each.critical && each.value === value);
  return values.filter(critical).pop() ?? values[values.length - 1];
}

// `live` has, for each part, the values that nobody has seen and replaced. More than one are rivals.
function standing(entries, questions) {
  const tie = (entry) => (entry.replaces ? sorted(partsOf(entry)) + sorted(entry.replaces) : "");
  const order = (a, b) => timeOf(a) - timeOf(b) || (tie(a) > tie(b)) - (tie(a) < tie(b));
  const live = bare(), parts = bare();
  let whole = {};
  for (const entry of [...entries].sort(order)) {
    const own = partsOf(entry);
    for (const part in entry.replaces ?? { ...whole, ...own }) {
      const stays = (value) => entry.replaces && !entry.replaces[part].includes(value) && value !== own[part];
      live[part] = [...(live[part] ?? []).filter(stays), ...(own[part] ? [own[part]] : [])];
    }
    if (!entry.replaces) whole = own;
  }
  for (const [part, values] of Object.entries(live)) {
    if (values.length) parts[part] = counted(questions.find((each) => each.key === part), values);
  }
  return { parts, live, seconds: Math.max(0, ...entries.map((entry) => entry.seconds ?? 0)) };
}

// Format 1 did not record what an entry changed. It came from the earlier entry most like it, or from nothing.
function traced(entries) {
  return entries.map((entry) => {
    if (entry.replaces !== undefined) return entry;
    const earlier = entries.filter((each) => each.item === entry.item && timeOf(each) < timeOf(entry));
    const own = partsOf(entry);
    const steps = [...earlier.sort((a, b) => timeOf(b) - timeOf(a)), {}].map(partsOf).map((old) =>
      Object.keys({ ...old, ...own })
        .filter((part) => old[part] !== own[part])
        .map((part) => [part, old[part] ? [old[part]] : []]));
    const [step = []] = steps.filter((each) => each.length).sort((a, b) => a.length - b.length);
    return { ...entry, replaces: Object.fromEntries(step) };
  });
}
