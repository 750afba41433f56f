// A rater's entries: kept in the browser, saved to a file, and read back. Entries are only ever added.

const RETURNED = "evaluation-workbench-ratings";

function isEntry(entry) {
  const texts = (values) => Array.isArray(values) && values.every((value) => typeof value === "string");
  const answers = entry?.answers ?? {};
  return typeof entry?.item === "string" && Number.isFinite(timeOf(entry)) && typeof answers === "object" &&
    texts(Object.values(answers)) && Object.values(entry.replaces ?? {}).every(texts);
}

class Entries {
  constructor(packet) {
    this.packet = packet;
    this.entries = new Map();
    this.byItem = new Map();
    this.standings = new Map();
    this.last = 0;
    this.take(packet.entries);
  }

  // Returns how many were new.
  take(entries) {
    const before = this.entries.size;
    for (const entry of traced(entries.filter(isEntry))) {
      const whole = `${entry.item} ${timeOf(entry)} ${sorted(partsOf(entry))}`;
      const identity = entry.replaces ? whole + sorted(entry.replaces) : whole;
      if (this.entries.has(whole) || this.entries.has(identity)) continue;
      this.entries.set(identity, entry);
      this.byItem.set(entry.item, [...(this.byItem.get(entry.item) ?? []), entry]);
      this.standings.delete(entry.item);
      this.last = Math.max(this.last, timeOf(entry));
    }
    return this.entries.size - before;
  }

  of(item) {
    if (!this.standings.has(item)) {
      this.standings.set(item, standing(this.byItem.get(item) ?? [], this.packet.questions));
    }
    return this.standings.get(item);
  }

  // Equal for two histories that come to the same ratings.
  summary() {
    const given = (item) => Object.entries(this.of(item).live).filter(([, values]) => values.length).sort();
    return JSON.stringify([...this.byItem.keys()].sort().map((item) => [item, given(item)]).filter(([, is]) => is.length));
  }
}

class Ledger extends Entries {
  constructor(packet) {
    super(packet);
    this.key = `${RETURNED}:${packet.panel}:${packet.rater}`;
    this.kept = true;
    this.unsaved = false;
    this.saved = null;
    this.take(this.stored(":typing"));
    this.keep();
  }

  stored(suffix = "") {
    try {
      const entries = JSON.parse(localStorage.getItem(this.key + suffix));
      return Array.isArray(entries) ? entries : [];
    } catch {
      return [];
    }
  }

  store(entries, suffix = "") {
    try {
      localStorage.setItem(this.key + suffix, JSON.stringify(entries));
      return true;
    } catch {
      return false;
    }
  }

  // The page may be open in another tab too.
  catchUp() {
    this.take(this.stored());
    this.saved = this.stored(":saved")[0] ?? this.saved;
  }

  keep() {
    this.catchUp();
    this.kept = this.store([...this.entries.values()]);
    if (this.kept) this.store([], ":typing");
  }

  // It must come after all that it replaces, even if the clock was set back.
  entry(item, parts, seconds, seen = this.of(item)) {
    this.unsaved = true;
    const at = new Date(Math.max(Date.now(), this.last + 1)).toISOString();
    const replaces = Object.fromEntries(Object.keys(parts).map((part) => [part, seen.live[part] ?? []]));
    return { item, at, ...asFields({ ...seen.parts, ...parts }), seconds, replaces };
  }

  add(...change) {
    this.take([this.entry(...change)]);
    this.keep();
  }

  // Words still being typed survive a crash, without an entry in the history for every key.
  typing(...change) {
    if (!this.store([this.entry(...change)], ":typing")) this.kept = false;
  }

  get outdated() {
    return this.saved !== null && this.saved !== this.summary();
  }

  noteSaved(summary) {
    this.saved = summary;
    this.store([summary], ":saved");
  }

  asFile() {
    const { panel, title, rater, rater_name } = this.packet;
    const entries = [...this.entries.values()].sort((one, other) => timeOf(one) - timeOf(other));
    this.unsaved = false;
    this.noteSaved(this.summary());
    return JSON.stringify({ format: RETURNED, version: 2, panel, title, rater, rater_name, entries }, null, 1);
  }

  // Returns how many entries were new, and how many damaged.
  resume(text) {
    let file;
    try {
      file = JSON.parse(text);
    } catch {
      file = null;
    }
    if (file?.format !== RETURNED) throw new Error("It is not a file that “Save my ratings” made.");
    if (![1, 2].includes(file.version)) throw new Error("It was saved by a newer page. Open that page instead.");
    if (file.panel !== this.packet.panel) throw new Error(`It belongs to another panel, “${file.title}”.`);
    if (file.rater !== this.packet.rater) throw new Error(`It holds the ratings of “${file.rater_name}”.`);
    if (!Array.isArray(file.entries)) throw new Error("It is damaged.");
    const added = this.take(file.entries), alone = new Entries(this.packet);
    alone.take(file.entries);
    this.keep();
    if (this.saved === null || alone.summary() === this.summary()) this.noteSaved(alone.summary());
    return { added, damaged: file.entries.filter((entry) => !isEntry(entry)).length };
  }
}
