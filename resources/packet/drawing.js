// Builds the item and its questions. Only `html`, which the program made with all tags escaped, is markup.

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

function words(className, text, tag = "div") {
  return Object.assign(make(tag, className, text), { dir: "auto" });
}

function prose(text, asTyped = false) {
  if (!text.text.trim()) return make("div", "quiet", "(empty)");
  if (asTyped) return Object.assign(make("div", "text plain", text.text), { dir: text.dir });
  return Object.assign(make("div", "text"), { innerHTML: text.html });
}

function drawField(field, asTyped) {
  const name = make("div", "label", words("", field.name, "bdi"));
  if (field.kind === "value") return make("div", "field value", name, make("div", "", words("", field.text, "bdi")));
  if (field.kind === "image") {
    const picture = Object.assign(make("img", ""), { src: field.image, alt: field.name });
    return make("div", "field", name, field.image ? picture : make("div", "quiet", "(no picture)"));
  }
  const turn = (each) => make("div", "turn", words("label", each.speaker), prose(each.text, asTyped));
  return make("div", "field", name, ...(field.kind === "turns" ? field.turns.map(turn) : [prose(field.text, asTyped)]));
}

function drawItem(item, asTyped) {
  const title = (side) => (item.answers.length === 1 ? "The answer to rate" : `Answer ${"AB"[side]}`);
  const answer = (text, side) => make("div", "card", make("div", "label", title(side)), prose(text, asTyped));
  const fields = item.fields.map((field) => drawField(field, asTyped));
  return [...(fields.length ? [make("div", "card", ...fields)] : []), make("div", "answers", ...item.answers.map(answer))];
}

function drawButton(className, action, ...children) {
  const button = make("button", className, ...children);
  button.addEventListener("click", action);
  return button;
}

function drawQuestion(question, number, { choose, type, leave }) {
  const top = make("div", "top", words("asks", question.wording));
  const card = make("div", "card question", top, words("alert", ""));
  card.dataset.key = question.key;
  card.setAttribute("role", "group");
  card.setAttribute("aria-label", question.wording);
  if (question.guidance) card.append(words("quiet plain", question.guidance));
  if (question.typed) {
    const box = Object.assign(make("textarea", ""), { dir: "auto", rows: 2, placeholder: `About item ${number}` });
    // Some browsers send what is typed to a server to check its spelling.
    box.spellcheck = false;
    box.setAttribute("aria-label", question.wording);
    box.addEventListener("input", () => type(box.value));
    box.addEventListener("blur", leave);
    card.append(box);
    return card;
  }
  top.append(drawButton("link clear", () => choose(""), "Clear"));
  const buttons = question.options.map((option) => {
    const text = words("", option.title, "span");
    if (option.description) text.append(words("quiet", option.description, "span"));
    const key = option.key ? [make("kbd", "", option.key)] : [];
    return Object.assign(drawButton("option", () => choose(option.value), ...key, text), { value: option.value });
  });
  const long = question.options.map((each) => each.title + each.description).join("").length > 20;
  card.append(make("div", long ? "options stacked" : "options", ...buttons));
  return card;
}

// One list of the last screen. `visit` goes through its places, from the one given.
function drawLooseEnd(heading, places, visit) {
  const link = (place) => drawButton("number", () => visit(place), `Item ${place + 1}`);
  const most = 14, more = places.length > most ? [make("span", "quiet", `and ${places.length - most} more`)] : [];
  const all = drawButton("through", () => visit(places[0]), places.length > 1 ? "Go through these" : "Go to it");
  const top = make("div", "top", make("div", "asks", `${heading}: ${places.length}`), all);
  return make("div", "loose", top, make("div", "options", ...places.slice(0, most).map(link), ...more));
}
