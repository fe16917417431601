
// Reads the index that search/index.py writes, as its `Index.find` does. A test holds the two to the same answers.
function find(index, query) {
  const matches = (pattern, text) => [...text.matchAll(new RegExp(pattern, "g"))];
  const stem = (word) => word.replace(new RegExp(index.ending), "");
  const wordsOf = (text) => new Set(matches(index.word, text).map(([word]) => stem(word)).filter((word) => !index.filler.includes(word)));
  index.weights ??= new Map(index.terms.map(([term, ...weights]) => [term, weights]));
  const sum = (terms, valueOf) => {
    const sums = new Map();
    for (const term of new Set(terms)) {
      for (const [place, weight] of index.weights.get(term) ?? []) sums.set(place, (sums.get(place) ?? 0) + valueOf(weight));
    }
    return sums;
  };

  const clean = (text, [pattern, replacement]) => text.replace(new RegExp(pattern, "g"), replacement);
  const text = index.cleanings.reduce(clean, query.slice(-index.longestQuery).toLowerCase());
  const errors = index.wordings.flatMap(([wording, term]) =>
    matches(wording, text).map((found) => term.replace(/\$(\d)/g, (_, group) => found[group])),
  );
  const names = matches(index.name, text).map(([, name]) => (name.includes(".") ? name : `=${name}`));
  const gist = wordsOf(text.replace(new RegExp(index.beforeTheMessage), ""));
  const scores = sum([...errors, ...names, ...wordsOf(text)], (weight) => weight);
  let chosen = [...sum(errors.length ? errors : names, () => 1).keys()];
  if (!chosen.length && !errors.length) {
    chosen = [...sum(gist, () => 1)].filter(([, count]) => count >= index.shareOfWords * gist.size).map(([place]) => place);
  }
  const best = new Map();
  for (const place of chosen.sort((a, b) => scores.get(b) - scores.get(a) || a - b)) {
    const [title, kind, versions, advice] = index.topics[place];
    const group = advice ?? `topic ${place}`;
    if (!best.has(group)) best.set(group, { title, kind, versions, ...index.advice[advice] });
  }
  return [...best.values()].slice(0, index.mostAnswers);
}

// It is large, so the first question fetches it. A script, unlike fetch(), also works from disk.
let fetching;
function theIndex() {
  fetching ??= new Promise((resolve, reject) => {
    document.head.append(element("script", { src: "index.js", onload: () => resolve(window.witnessIndex), onerror: reject }));
  });
  return fetching;
}

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children.filter(Boolean));
  return made;
}

function answerCard(index, { title, kind, versions, write, example, witness, snippet, guide }) {
  const prose = (write ?? "").split("`").map((part, place) => (place % 2 ? element("code", {}, part) : part));
  const link = (label, name, href) => name && element("a", { className: "chip", href }, `${label}: ${name}`);
  const copy = element("button", { className: "chip copy" }, "Copy");
  const code = example && element("div", { className: "example" }, element("pre", { tabIndex: 0 }, example), copy);
  if (code) startCopying(copy);
  return element(
    "li",
    { className: "answer" },
    element("h2", {}, element("code", {}, title), " ", element("small", {}, kind)),
    versions && element("p", { className: "when" }, versions),
    write && element("p", {}, ...prose),
    code,
    element(
      "div",
      { className: "chips" },
      link("Witness", index.witnesses.includes(witness) && witness, `witnesses/${witness}/index.html`),
      link("Snippet", snippet, `snippets.html#${snippet}`),
      link("Guide", guide, `guides/${guide}.html`),
    ),
  );
}

// Gives the answers, or nothing if another question has been asked meanwhile.
async function showAnswers(box) {
  const query = box.value;
  const index = query.trim() ? await theIndex() : null;
  if (box.value !== query) return null;
  const answers = index ? find(index, query) : [];
  // Where there are cards, the witnesses are among them.
  const shown = answers.filter(({ kind }) => kind !== "witness" || !document.querySelector("[data-words]"));
  const [first, ...others] = shown.map((answer) => answerCard(index, answer));
  const folded = others.length && element("li", {}, element("details", {}, element("summary", {}, `${others.length} more`), element("ul", { className: "answers" }, ...others)));
  byId("answers").replaceChildren(...[first, folded].filter(Boolean));
  return answers;
}
