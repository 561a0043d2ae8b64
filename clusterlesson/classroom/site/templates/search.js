// Lists the sections that hold every term of the query. Text enters the page only as text.
const MOST_RESULTS = 50;
const sections = JSON.parse(document.getElementById("index").textContent);
const box = document.querySelector("input[name=q]");

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

// A term is a phrase in quotes, or a word. Each is returned as its runs of letters and digits, so
// that `compare()` is "compare", and "k-means" finds "k means" and `KMeans` too.
function termsOf(query) {
  const text = query.normalize().toLowerCase().replace(/\bclusterlesson\./g, "cl.");
  const terms = text.match(/["“„][^"“”]+["“”]|[^\s(),]+/g) ?? [];
  return terms.map((term) => term.match(/[\p{L}\p{M}\p{N}]+/gu)).filter(Boolean);
}

// A short term must begin a word, so that "ari" does not find "variance", but "DBSCAN" finds
// "HDBSCAN". Chinese and Japanese have no spaces, so only these three scripts' letters count.
const WORD_START = "(?<![\\p{sc=Latn}\\p{sc=Grek}\\p{sc=Cyrl}])";
function source(term) {
  const joined = term.join("[^\\p{L}\\p{N}]{0,3}");
  if (term.join("").length < 5) return WORD_START + joined;
  return joined.replace(/s$/, "s?").replace(/i[sz](?=[aei])/g, "i[sz]"); // plurals, -ise and -ize
}

const pattern = (terms) => new RegExp(`(${terms.map(source).join("|")})`, "giu");

// Best is a heading that is the query, with or without a module in front. Then come headings that
// hold its terms, and then texts that hold them often, or as one phrase.
function scorer(terms) {
  const each = terms.map((term) => pattern([term]));
  const phrase = pattern([terms.flat()]);
  const name = new RegExp(`^(cl\\.(\\w+\\.)?)?${source(terms.flat())}$`, "iu");
  const count = (text, term) => (text.match(term) ?? []).length;
  return ({ heading, text }) => {
    const scores = each.map((term) => 10 * count(heading, term) + Math.log1p(count(text, term)));
    if (scores.includes(0)) return 0;
    const bonus = (name.test(heading) ? 100 : 0) + Math.min(count(text, phrase), 1);
    return scores.reduce((sum, score) => sum + score, bonus);
  };
}

function result(section, anyTerm) {
  const parts = new Set([section.page, section.heading || section.page]);
  const link = element("a", [...parts].join(" › "));
  link.href = `${encodeURIComponent(section.file)}#${section.id}`;
  const first = section.heading.match(anyTerm) ? 0 : section.text.search(anyTerm);
  const start = section.text.lastIndexOf(" ", first - 60) + 1;
  const end = start + 240;
  const excerpt = (start ? "… " : "") + section.text.slice(start, end);
  const pieces = (excerpt + (end < section.text.length ? "…" : "")).split(anyTerm);
  const marked = pieces.map((piece, at) => (at % 2 ? element("mark", piece) : piece));
  return element("li", link, element("p", ...marked));
}

function search() {
  const terms = termsOf(box.value);
  const score = scorer(terms);
  const found = (terms.length ? sections : [])
    .map((section) => ({ section, score: score(section) }))
    .filter((match) => match.score > 0)
    .sort((a, b) => b.score - a.score);
  const shown = found.slice(0, MOST_RESULTS).map((match) => result(match.section, pattern(terms)));
  document.getElementById("results").replaceChildren(...shown);
  const count = found.length === 1 ? "1 section holds" : `${found.length || "No"} sections hold`;
  const cut = found.length > MOST_RESULTS ? ` These are the best ${MOST_RESULTS}.` : "";
  document.getElementById("summary").textContent = terms.length
    ? `${count} “${box.value.trim()}”.${cut}`
    : "Type some words in the box above.";
}

// The address always holds the query that is shown. Each query is one step of Back, however many
// keys it took.
let typing = false;
box.addEventListener("input", () => {
  const address = `?${new URLSearchParams({ q: box.value })}`;
  if (typing) history.replaceState(null, "", address);
  else history.pushState(null, "", address);
  typing = true;
  search();
});
box.form.addEventListener("submit", (event) => {
  event.preventDefault();
  typing = false;
});

function followAddress() {
  box.value = new URLSearchParams(location.search).get("q") ?? "";
  typing = false;
  search();
}
addEventListener("pageshow", followAddress);
addEventListener("popstate", followAddress);
followAddress();
box.focus({ preventScroll: true });
