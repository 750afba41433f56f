// What keys and clicks do. No key that writes saves anything, so prose cannot change a rating.

const DOUBLE_TAP = 350;
let lastTap = null;

const keys = {
  ArrowRight: actions.next,
  ArrowUp: () => activate(active - 1),
  ArrowDown: () => activate(active + 1),
  Delete: () => choose(required(items[place])[active], ""),
  Escape: unpick,
  Backspace: unpick,
  F2: writeComment,
  F4: actions.flag,
  F8: actions.skip,
  F9: actions.typed,
};

// On a keyboard without Latin letters or plain digits, a key is known by where it sits.
function keyOf(event) {
  if (/^[a-z0-9]$/i.test(event.key)) return event.key.toLowerCase();
  return (event.key.length === 1 && !event.shiftKey && /^(?:Key|Digit)(.)$/.exec(event.code)?.[1].toLowerCase()) || event.key;
}

// A number chooses an answer, for Enter to save. Anything else shows that it began a sentence.
function write(key, text) {
  const written = digits + text;
  if (/\d/.test(key) && items[place]) {
    digits = written;
    return pick(key);
  }
  unpick();
  holdProse(written);
}

// Only the rater knows which item the words are about.
function holdProse(text) {
  const box = by("strayText");
  const close = () => {
    by("stray").hidden = true;
    box.value = "";
    by(items[place] ? "item" : "end").focus({ preventScroll: true });
  };
  const home = (at) => drawButton("", () => {
    const words = box.value;
    close();
    addComment(at, words);
  }, `Add to item ${at + 1}`);
  const near = [justRated ?? (items[place] ? null : place - 1), place].filter((at) => items[at] && commentOf(items[at]));
  by("strayHomes").replaceChildren(...near.map(home), drawButton("", close, "Discard ", make("kbd", "", "Esc")));
  by("stray").hidden = false;
  box.value = `${box.value} ${text}`.trimStart();
  box.focus();
}

function actionFor(event, key) {
  const command = event.ctrlKey || event.metaKey;
  if (event.target === by("strayText")) return key === "Escape" ? () => by("strayHomes").lastChild.click() : null;
  if (command && key === "Enter") return items[place] && actions.next;
  if (event.target.tagName === "TEXTAREA") return key === "Escape" ? () => by("item").focus() : null;
  if (command) return key === "y" || (key === "z" && event.shiftKey) ? actions.redo : key === "z" && actions.undo;
  if (key === "ArrowLeft") return actions.back;
  if (key === " ") digits &&= `${digits} `;
  else if ([...key].length === 1) return () => write(key, event.key);
  if (key === "Enter") return picked.size && event.target.tagName !== "BUTTON" && savePicked;
  return items[place] && keys[key];
}

document.addEventListener("keydown", (event) => {
  if (place < 0 || event.altKey || event.isComposing) return;
  const action = actionFor(event, keyOf(event));
  if (!action) return;
  event.preventDefault();
  // A key held down must not rate item after item unseen.
  if (!event.repeat || event.key.startsWith("Arrow")) action();
});

let touched = false;
document.addEventListener("pointerdown", (event) => {
  touched = event.pointerType === "touch";
});
// The second click of a double click, or tap, would land on the next item or take back the first.
document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button || !event.detail) return;
  const tap = { at: event.timeStamp, x: event.clientX, y: event.clientY }, last = lastTap;
  const again = touched && last && tap.at - last.at < DOUBLE_TAP && Math.hypot(tap.x - last.x, tap.y - last.y) < 24;
  lastTap = tap;
  if ((event.detail > 1 || again) && !button.matches("#back, .more button")) event.stopPropagation();
  // Were the button to keep the focus, Space would press it again instead of scrolling.
  if (document.activeElement === button) by(items[place] ? "item" : "end").focus({ preventScroll: true });
}, true);
// A second click must not take the focus from the box that the first has opened.
document.addEventListener("mousedown", (event) => {
  if (event.detail > 1 && event.target.closest("button")) event.preventDefault();
});
// The box keeps the focus, so that Next knows where the rater was.
by("next").addEventListener("mousedown", (event) => event.preventDefault());

for (const [id, action] of Object.entries(actions)) by(id).addEventListener("click", action);
for (const sign of document.querySelectorAll(".more")) {
  const pane = sign.parentNode;
  pane.addEventListener("scroll", showMore);
  pane.addEventListener("load", showMore, true);
  sign.firstChild.addEventListener("click", () => pane.scrollBy(0, pane.clientHeight * 0.8));
  new ResizeObserver(showMore).observe(pane);
}
by("file").addEventListener("change", async () => {
  if (by("file").files.length) await resume(by("file").files[0]);
  by("file").value = "";
});
document.addEventListener("visibilitychange", seconds);
window.addEventListener("storage", () => {
  ledger.catchUp();
  refresh();
});
window.addEventListener("beforeunload", (event) => {
  if ((!ledger.kept && ledger.unsaved) || picked.size || by("strayText").value) event.preventDefault();
});

by("rater").textContent = packet.rater_name;
by("guide").hidden = by("briefing").hidden = !packet.guidance.text.trim();
by("guidance").append(prose(packet.guidance));
by("briefing").append(prose(packet.guidance));
by("unstarted").hidden = true;
if (ledger.entries.size) go(firstWaiting());
else {
  by("start").hidden = false;
  by("begin").focus();
  refresh();
}
