// Moving through the items, changing them, and showing what has changed.

const by = (id) => document.getElementById(id);
const packet = JSON.parse(by("packet").textContent);
const { items } = packet;
const ledger = new Ledger(packet);
const steps = [], undone = [];
let place = -1; // Before the first item is the briefing, and after the last, the end.
let tour = null; // The only places to stop at, and their heading on the last screen.
let justRated = null; // The place from which the page has moved on by itself.
const picked = new Map(); // Answers that were chosen by number, and are not yet saved.
let digits = ""; // The keys that chose them, which may yet prove to be the start of a sentence.
let active = 0, draft = null, asTyped = false, spent = 0, since = null;

const asked = (item) => packet.questions.filter((question) => item.asked.includes(question.key));
const required = (item) => asked(item).filter((question) => !question.typed);
const given = (item) => ledger.of(item.id).parts;
const rivals = (item, question) => (question.typed ? [] : (ledger.of(item.id).live[question.key] ?? []));
const isOpen = (item, question) => rivals(item, question).length !== 1;
const begun = (item) => asked(item).some((question) => question.key in given(item));
const rated = (item) => begun(item) && !required(item).some((question) => isOpen(item, question));
const twice = (item) => required(item).some((question) => rivals(item, question).length > 1);
const skipped = (item) => !rated(item) && SKIPPED in given(item);
const waiting = (item) => !rated(item) && !skipped(item);
const firstWaiting = () => (items.some(waiting) ? items.findIndex(waiting) : items.length);
const optionOf = (question, value) => question.options.find((option) => option.value === value);
const critical = (item) => required(item).find((each) => optionOf(each, given(item)[each.key])?.critical);
const unexplained = (item) => critical(item) && packet.reason && !given(item)[packet.reason];
const commentOf = (item) => asked(item).find((each) => each.key === packet.reason) ?? asked(item).find((each) => each.typed);
const cards = () => [...document.querySelectorAll(".question")];
const cardOf = (question) => cards().find((card) => card.dataset.key === question?.key);
const answerWords = (question, value) => `${question.title.replace(/\?$/, "")}: ${optionOf(question, value)?.title ?? "cleared"}`;

const LOOSE_ENDS = {
  "Answered in two ways": twice,
  "Critical, with no reason": unexplained,
  "Partly rated": (item) => waiting(item) && !twice(item) && begun(item),
  "Not rated": (item) => waiting(item) && !begun(item),
  Skipped: skipped,
  Flagged: (item) => FLAGGED in given(item),
};

function seconds() {
  if (since !== null) spent += (performance.now() - since) / 1000;
  since = document.hidden ? null : performance.now();
  return Math.round(spent * 10) / 10;
}

function tell(text, level = "") {
  Object.assign(by("message"), { textContent: text, hidden: !text, className: `notice ${level}` });
}

// What the last action did.
function say(text) {
  by("said").textContent = text;
}

function record(parts, what, seen = ledger.of(items[place].id)) {
  const before = Object.fromEntries(Object.keys(parts).map((part) => [part, seen.parts[part] ?? ""]));
  const chooses = required(items[place]).some((each) => each.key in parts && seen.live[each.key]?.length > 1);
  if (sorted(before) === sorted(parts) && !chooses) return ledger.keep();
  steps.push({ place, before, after: parts, what });
  undone.length = 0;
  ledger.add(items[place].id, parts, seconds(), seen);
}

function commit() {
  if (!draft) return;
  const { parts, what, seen } = draft;
  draft = null;
  record(parts, what, seen);
}

function change(parts, what) {
  commit();
  record(parts, what);
  justRated = null;
  say(`Item ${place + 1} saved. ${what}.`);
  refresh();
}

// Undoes or redoes a step, on its own item and with its question in sight.
function replay(step, parts) {
  if (step.place !== place) go(step.place);
  ledger.add(items[place].id, parts, seconds());
  const number = required(items[place]).findIndex((question) => question.key in parts);
  by("item").focus({ preventScroll: true });
  activate(number < 0 ? active : number, asked(items[place]).find((question) => question.key in parts));
}

function go(to) {
  commit();
  const from = place, dropped = unpick().length;
  place = Math.max(0, Math.min(to, items.length));
  const item = items[place];
  if (!tour?.places.includes(place)) tour = null;
  justRated = null;
  tell("");
  say(dropped ? `The numbers for item ${from + 1} were not saved: Enter saves.` : "");
  by("start").hidden = true;
  by("strip").hidden = by("moves").hidden = false;
  by("work").hidden = !item;
  by("end").hidden = Boolean(item);
  if (item) drawWork(item);
  by(item ? "item" : "end").focus({ preventScroll: true });
  refresh();
  // Where the questions have a pane of their own, the one that keys would answer is kept in sight.
  if (item && scrolls(by("asking"))) reveal(required(item)[active]);
  if (from === place) return;
  by("place").animate({ background: ["var(--accent)", "transparent"], color: ["var(--on_accent)", "var(--ink)"] }, 900);
  by("texts").animate({ opacity: [0.1, 1] }, 350);
}

function drawWork(item) {
  [spent, since] = [ledger.of(item.id).seconds, performance.now()];
  // Whoever comes back to a finished item most likely means the answer that moved them on.
  const open = required(item).findIndex((question) => isOpen(item, question)), comment = commentOf(item);
  active = open < 0 ? required(item).length - 1 : open;
  by("texts").replaceChildren(...drawItem(item, asTyped));
  by("questions").replaceChildren(...asked(item).filter((each) => each !== comment).map(questionCard));
  by("comment").replaceChildren(...(comment ? [questionCard(comment)] : []));
  for (const id of ["item", "asking", "work"]) by(id).scrollTop = 0;
}

function turn(step) {
  if (!tour) return go(place + step);
  const { places } = tour;
  go(places[places.indexOf(place) + step] ?? items.length);
}

function typeInto(question, text) {
  // Half of a pair of surrogates would make the saved file unreadable.
  const parts = { [question.key]: text.trim() ? text.replace(/\p{Surrogate}/gu, "\ufffd") : "" };
  draft = { parts, what: question.title, seen: draft?.seen ?? ledger.of(items[place].id) };
  ledger.typing(items[place].id, parts, seconds(), draft.seen);
  say(`Item ${place + 1} saved. ${question.title}.`);
  refresh();
}

function addComment(at, words) {
  const comment = commentOf(items[at]);
  if (at !== place) go(at);
  change({ [comment.key]: `${given(items[at])[comment.key] ?? ""}\n${words}`.trim() }, comment.title);
  reveal(comment);
}

// Words written just after the page has moved on may be about the item before.
function lateWords() {
  const comment = items[place] && commentOf(items[place]), step = steps[steps.length - 1];
  const fresh = draft ? !draft.seen.parts[comment.key] : step?.place === place && step.before[comment?.key] === "";
  return fresh ? (draft?.parts[comment.key] ?? given(items[place])[comment.key]) : "";
}

function questionCard(question) {
  const handlers = { choose: (value) => choose(question, value), type: (text) => typeInto(question, text), leave: commit };
  return drawQuestion(question, place + 1, handlers);
}

function reveal(question) {
  cardOf(question)?.scrollIntoView({ block: "nearest" });
  showMore();
}

function activate(number, shown) {
  active = Math.max(0, Math.min(number, required(items[place]).length - 1));
  refresh();
  reveal(shown ?? required(items[place])[active]);
}

function writeComment() {
  const comment = commentOf(items[place]);
  cardOf(comment)?.querySelector("textarea").focus();
  reveal(comment);
}

function pick(key) {
  const item = items[place], needed = required(item), question = needed[active];
  const option = question.options.find((each) => each.key === key);
  by("item").focus({ preventScroll: true }); // A space after it must not press a button.
  if (!option) return;
  picked.set(question, option.value);
  const open = [...needed.slice(active), ...needed].find((each) => isOpen(item, each) && !picked.has(each));
  activate(open && isOpen(item, question) ? needed.indexOf(open) : active);
}

// Gives what was picked, and goes back to the first of those questions.
function unpick() {
  const given = [...picked];
  picked.clear();
  digits = "";
  if (!given.length) return given;
  say("");
  activate(required(items[place]).indexOf(given[0][0]));
  return given;
}

function savePicked() {
  const item = items[place];
  // Corrections go first, since the last open answer moves on.
  for (const each of unpick().sort(([a], [b]) => isOpen(item, a) - isOpen(item, b))) choose(...each);
  if (item === items[place] && unexplained(item)) writeComment();
}

function choose(question, value) {
  commit();
  picked.delete(question);
  if (!picked.size) digits = "";
  const item = items[place], needed = required(item), number = needed.indexOf(question);
  const correcting = !isOpen(item, question), what = answerWords(question, value);
  const completes = value && needed.every((each) => each === question || !isOpen(item, each));
  change({ [question.key]: value, ...(completes && given(item)[SKIPPED] && { [SKIPPED]: "" }) }, what);
  const open = [...needed.slice(number), ...needed].find((each) => isOpen(item, each));
  activate(open && !correcting ? needed.indexOf(open) : number);
  if (optionOf(question, value)?.critical || (completes && !correcting && unexplained(item))) writeComment();
  else if (completes && !correcting) moveOn(what);
}

function moveOn(what) {
  const from = place;
  turn(1);
  justRated = from;
  say(`Item ${from + 1} saved. ${what}.`);
  refresh();
}

const scrolls = (element) => getComputedStyle(element).overflowY === "auto";

// What matters most may be in an answer's last lines.
function showMore() {
  for (const sign of document.querySelectorAll(".more")) {
    const bottom = (element) => element.getBoundingClientRect().bottom;
    sign.hidden = !scrolls(sign.parentNode) || bottom(by(sign.dataset.end)) < bottom(sign.parentNode) + 20;
  }
}

function refresh() {
  const done = items.filter(rated).length, passed = items.filter(skipped).length, item = items[place];
  const outdated = ledger.outdated || (ledger.saved !== null && draft !== null);
  Object.assign(by("bar"), { max: Math.max(items.length, 1), value: done + passed });
  by("count").textContent = `${done} of ${items.length} rated${passed ? `, ${passed} skipped` : ""}`;
  by("forgetful").hidden = ledger.kept;
  by("outdated").hidden = !outdated;
  by("save").classList.toggle("primary", outdated);
  if (outdated && by("message").classList.contains("saved")) tell("");
  by("back").disabled = place === 0 && !tour;
  by("undo").disabled = !steps.length && !draft;
  by("redo").disabled = !undone.length;
  for (const id of ["flag", "skip", "next"]) by(id).disabled = !item;
  by("flag").setAttribute("aria-pressed", Boolean(item) && FLAGGED in given(item));
  by("afterthought").hidden = justRated === null || !commentOf(items[justRated]);
  by("afterthought").textContent = `${lateWords() ? "Move this comment to" : "Comment on"} item ${justRated + 1}`;
  if (item) refreshItem(item);
  else refreshEnd(done);
}

function refreshItem(item) {
  const round = tour && `${tour.heading}: ${tour.places.indexOf(place) + 1} of ${tour.places.length}`;
  const marks = [skipped(item) && "skipped", FLAGGED in given(item) && "flagged"].filter(Boolean);
  by("place").textContent = [`Item ${place + 1} of ${items.length}`, ...(round ? [round] : marks)].join(round ? " · " : ", ");
  by("typed").setAttribute("aria-pressed", asTyped);
  if (picked.size) say("Not saved yet. Press Enter to save, or Esc to take it back.");
  const grave = critical(item);
  for (const question of asked(item)) {
    const card = cardOf(question), answer = given(item)[question.key], box = card.querySelector("textarea");
    const both = rivals(item, question).map((value) => `“${optionOf(question, value)?.title ?? value}”`);
    let alert = both.length > 1 ? `In different copies you answered ${both.join(" and ")}. Choose one.` : "";
    if (grave && question === commentOf(item)) alert = `“${answerWords(grave, given(item)[grave.key])}” is critical. Say why, then choose Next.`;
    card.querySelector(".alert").textContent = alert;
    card.classList.toggle("active", question === required(item)[active]);
    for (const button of card.querySelectorAll(".option")) {
      button.setAttribute("aria-pressed", button.value === answer && both.length < 2);
      button.classList.toggle("picked", button.value === picked.get(question));
    }
    if (!box) card.querySelector(".clear").disabled = !answer;
    else if (!draft || box !== document.activeElement) box.value = answer ?? "";
  }
  showMore();
}

function refreshEnd(done) {
  by("place").textContent = "The end";
  by("outcome").textContent = done < items.length ? `You have rated ${done} of ${items.length}.` : "That is all. Thank you.";
  by("loose").replaceChildren(...Object.entries(LOOSE_ENDS).flatMap(([heading, holds]) => {
    const places = [...items.keys()].filter((each) => holds(items[each]));
    const visit = (first) => {
      tour = { heading, places };
      go(first);
    };
    return places.length ? [drawLooseEnd(heading, places, visit)] : [];
  }));
}

function save() {
  if (picked.size) savePicked();
  commit();
  const link = make("a", "");
  link.href = URL.createObjectURL(new Blob([ledger.asFile()], { type: "application/json" }));
  link.download = packet.file_name;
  link.click();
  refresh();
  tell(`Look for “${packet.file_name}” among your downloads. Send it to the organiser, or keep it to resume from.`, "saved");
}

async function resume(file) {
  try {
    commit();
    const { added, damaged } = ledger.resume(await file.text()), clashes = items.filter(twice).length;
    go(clashes ? items.length : firstWaiting());
    const said = [
      added ? `Resumed from “${file.name}”.` : `Nothing in “${file.name}” was new.`,
      clashes && "It differs from this browser on some questions. Choose under “Answered in two ways”.",
      damaged && `Left out as damaged: ${damaged} of its changes.`,
    ];
    tell(said.filter(Boolean).join(" "), clashes || damaged ? "caution" : "");
  } catch (error) {
    tell(`“${file.name}” cannot be used. ${error.message}`, "problem");
  }
}

const actions = {
  begin: () => go(0),
  back: () => turn(-1),
  next() {
    if (picked.size) return savePicked();
    // From the reason for a critical answer, the item's other questions come first.
    const item = items[place], open = required(item).findIndex((question) => isOpen(item, question));
    if (open < 0 || !critical(item) || document.activeElement.tagName !== "TEXTAREA") return turn(1);
    by("item").focus({ preventScroll: true });
    activate(open);
  },
  left: () => go(items.length),
  skip() {
    const from = place, open = !rated(items[place]);
    if (open) change({ [SKIPPED]: "yes" }, "Skipped");
    turn(1);
    if (open) say(`Item ${from + 1} skipped. The last screen lists it.`);
  },
  flag() {
    const flagged = FLAGGED in given(items[place]);
    change({ [FLAGGED]: flagged ? "" : "yes" }, flagged ? "Flag removed" : "Flagged for the organiser");
  },
  undo() {
    commit();
    const step = steps.pop();
    if (!step) return;
    undone.push(step);
    replay(step, step.before);
    say(`Undone on item ${place + 1}: “${step.what}”. Redo brings it back.`);
  },
  redo() {
    commit();
    const step = undone.pop();
    if (!step) return;
    steps.push(step);
    replay(step, step.after);
    say(`Redone on item ${place + 1}: “${step.what}”.`);
  },
  afterthought() {
    const to = justRated, words = lateWords();
    if (words) change({ [commentOf(items[place]).key]: "" }, "Comment moved");
    go(to);
    if (words) addComment(to, words);
    writeComment();
  },
  typed() {
    asTyped = !asTyped;
    by("texts").replaceChildren(...drawItem(items[place], asTyped));
    refresh();
  },
  save,
  finish: save,
  resume: () => by("file").click(),
};
