"use strict";
// The user's text only ever becomes a text node: nothing here writes markup.

const shared = JSON.parse(document.getElementById("shared").textContent);
const FIRST_ROWS = 25, MORE_ROWS = 100, MOST_CHOICES = 60, MOST_FILTERS = 12, LONG_RUN = 4;
const NOT_NUMBERS = ["text", "mark", "audio", "written", "heard"];
const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });

function make(name, css, ...children) {
  const element = document.createElement(name);
  if (css) element.className = css;
  element.append(...children.filter((child) => child != null));
  return element;
}

// So that `zhi` finds zhì, and ＡＢ finds ab.
const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

const player = document.body.appendChild(new Audio());
let playing = null;

function setPlaying(button) {
  for (const [one, on] of [[playing, false], [button, true]]) {
    one?.setAttribute("aria-pressed", on);
    one?.setAttribute("aria-label", on ? shared.stop : shared.play);
  }
  playing = button;
}
player.onended = () => setPlaying(null);

function playButton(clip) {
  const button = make("button", "play");
  button.setAttribute("aria-label", shared.play);
  button.onclick = async () => {
    player.pause();
    setPlaying(playing === button ? null : button);
    if (!playing) return;
    player.src = shared.clips[clip];
    const what = button.closest(".case").querySelector(".what");
    what.querySelector(".fault")?.remove();
    try {
      await player.play();
    } catch (error) {
      if (error.name === "AbortError") return; // another clip was chosen meanwhile
      setPlaying(null);
      what.append(make("p", "fault", shared.unplayable));
    }
  };
  return button;
}

const step = (css, above, ref, hyp, below) =>
  make("span", `step ${css}`, make("small", "", above), make("b", "", ref), make("b", "", hyp), make("small", "", below));

// A step is text that both sides share, or [op, ref, hyp, gap, ref's pinyin, hyp's pinyin, sound].
// A long run of insertions or of deletions reads better as one step, with a count.
function joinRuns(steps) {
  const runs = [];
  for (const one of steps) {
    const last = runs.at(-1)?.[0];
    if (Array.isArray(one) && Array.isArray(last) && one[0] === last[0] && ["D", "I"].includes(one[0])) runs.at(-1).push(one);
    else runs.push([one]);
  }
  return runs.flatMap((run) => {
    if (run.length < LONG_RUN) return run;
    const [op, , , gap] = run[0], side = (at) => run.map((one) => one[at] && one[3] + one[at]).join("").trim();
    return [[op, side(1), side(2), gap, "", `${shared.letters[op]} ×${run.length}`]];
  });
}

function pair([steps, more], titles, words, alone) {
  const edits = steps.filter((one) => Array.isArray(one) && one[0]);
  const cells = joinRuns(steps).flatMap((one) => {
    if (!Array.isArray(one)) {
      // Word by word, so that the two lines wrap together.
      const parts = one.match(/ ?(?:\p{Script=Han}|[^ \p{Script=Han}]+)/gu) ?? [];
      return parts.map((part) => step(part[0] === " " ? "gap" : "", "", part.trim(), part.trim(), ""));
    }
    const [op, ref, hyp, gap, refPinyin, hypPinyin, sound] = one;
    const cell = step(`${op || "plain"} ${gap && "gap"}`, refPinyin, ref, hyp, hypPinyin || shared.letters[op]);
    if (op) cell.title = [op, sound].filter(Boolean).map((key) => words[key][0]).join(": ");
    return cell;
  });
  // Where another system's pair shows the reference, one that got it right needs only its own line.
  const same = !alone && !more && !steps.some(Array.isArray);
  const css = `pair ${edits.length ? "edited" : same ? "same" : ""} ${edits.some((one) => one[4]) ? "sounded" : ""}`;
  const both = make("div", css, step("titles", "", ...titles, ""), make("div", "steps", ...cells));
  return more ? [both, make("p", "hint", more)] : [both];
}

class Listing {
  constructor(root) {
    Object.assign(this, JSON.parse(root.querySelector("script").textContent));
    this.root = root;
    this.found = this.rows;
    this.filters = [];
    if (root.querySelector(".controls")) this.addControls();
    this.show(FIRST_ROWS);
  }

  // The places of the columns of these kinds.
  places(...kinds) {
    return this.columns.flatMap((column, at) => (kinds.includes(column.kind) ? [at] : []));
  }

  steps(row) {
    return this.places("heard").flatMap((at) => row[at][0]);
  }

  addControls() {
    const find = (selector) => this.root.querySelector(selector);
    [this.search, this.sort, this.reverse] = ["input", ".sort", ".reverse"].map(find);
    const word = (key) => this.words[key][0];
    for (const at of this.places("mark")) this.addFilter(this.columns[at].title, (row) => [row[at]], word);
    this.addFilter(shared.edit, (row) => this.steps(row).filter(Array.isArray).flatMap((one) => [one[0], one[6]]), word);
    for (const at of this.places("text").slice(1)) this.addFilter(this.columns[at].title, (row) => [row[at]], String);
    this.columns.forEach(({ title, kind }, at) => {
      if (!["audio", "written", "heard"].includes(kind)) this.sort.add(new Option(title, at));
    });
    find(".controls").oninput = () => this.update();
    this.reverse.onclick = () => {
      this.reverse.ariaPressed = this.reverse.ariaPressed !== "true";
      this.update();
    };
    find(".more").onclick = () => this.show(MORE_ROWS);
  }

  addFilter(title, valuesOf, label) {
    if (this.filters.length >= MOST_FILTERS) return;
    const values = [...new Set(this.rows.flatMap(valuesOf))].filter(Boolean);
    if (values.length < 2 || values.length > MOST_CHOICES) return;
    const options = values.sort(compare).map((value) => new Option(label(value), value));
    const select = make("select", "filter", new Option(shared.all, ""), ...options);
    this.root.querySelector(".filters").append(make("label", "", make("span", "", title), select));
    this.filters.push((row) => !select.value || valuesOf(row).includes(select.value));
  }

  textOf(row) {
    const steps = this.steps(row);
    const side = (at) => steps.map((one) => (Array.isArray(one) ? one[at] && one[3] + one[at] : one)).join("");
    const pinyin = steps.filter(Array.isArray).flatMap((one) => one.slice(4, 6));
    return folded([side(1), side(2), ...pinyin, ...this.places("text", "written").map((at) => row[at])].join("\n"));
  }

  update() {
    const terms = folded(this.search.value).split(/\s+/).filter(Boolean);
    this.found = this.rows.filter(
      (row) =>
        this.filters.every((keeps) => keeps(row)) &&
        terms.every((term) => (row.text ??= this.textOf(row)).includes(term)),
    );
    const at = this.sort.value, direction = this.reverse.ariaPressed === "true" ? -1 : 1;
    if (at) {
      const order = NOT_NUMBERS.includes(this.columns[at].kind) ? compare : (a, b) => b[1] - a[1];
      // Rows with no value stay last either way.
      this.found.sort((a, b) => (a[at] && b[at] ? direction * order(a[at], b[at]) : !a[at] - !b[at]));
    } else if (direction < 0) {
      this.found.reverse();
    }
    this.root.querySelector("ol").replaceChildren();
    this.show(FIRST_ROWS);
  }

  show(more) {
    const list = this.root.querySelector("ol"), count = this.root.querySelector(".count");
    const start = list.children.length;
    list.append(...this.found.slice(start, start + more).map((row) => this.entry(row)));
    if (!count) return;
    const [shown, found] = [list.children.length, this.found.length];
    const told = shared.count.replace("{shown}", shown.toLocaleString("en")).replace("{found}", found.toLocaleString("en"));
    count.textContent = found ? told : shared.nothing;
    this.root.querySelector(".more").hidden = shown === found;
  }

  entry(row) {
    const [who, name, what, about, numbers] = ["who", "", "what", "about", "numbers"].map((css) => make("div", css));
    this.columns.forEach(({ title, kind }, at) => {
      const cell = row[at];
      if (cell == null) return;
      if (at === 0) name.append(make("b", "", cell));
      else if (kind === "mark") name.append(make("span", `tag ${this.words[cell][1]}`, this.words[cell][0]));
      else if (kind === "audio") who.append(playButton(cell));
      else if (kind === "heard") what.append(...pair(cell, [this.above, title], this.words, this.places("heard").length === 1));
      else if (NOT_NUMBERS.includes(kind)) about.append(make("span", kind, make("i", "", title), make("b", "", cell)));
      else numbers.append(make("span", "", title, make("b", "", cell[0])));
    });
    who.append(name);
    what.append(about);
    return make("li", "case", who, what, numbers);
  }
}

// Numbers by value, so that -5 comes before 0, and other text as people would sort it.
function compare(a, b) {
  return a - b || collator.compare(a, b);
}

for (const root of document.querySelectorAll(".listing")) new Listing(root);

for (const button of document.querySelectorAll(".unfold")) {
  button.onclick = () => {
    for (const row of button.previousElementSibling.querySelectorAll("tr")) row.hidden = false;
    button.remove();
  };
}
