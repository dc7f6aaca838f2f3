// The report: totals, tabs, and one result at a time. A result's address is #result-N.

const PAIR_LABELS = { P: "Paraphrase", SP: "Semi-paraphrase", NP: "Not a paraphrase" };
const MATCH_LABELS = { P: "Mostly reused", SP: "Partly reused" };

const resultLink = (row) => `#result-${row.index + 1}`;

function readRow([label, score, language, warnings, ...rest], index, data) {
  const row = { index, label, score, language, warnings, detail: data.details[index] };
  const lookUp = (doc) => (typeof doc === "number" ? data.documents[doc] : doc);
  if (data.isScan) {
    const [source, suspect, isDirectionUnknown, isWhole] = rest;
    Object.assign(row, { source: lookUp(source), suspect: lookUp(suspect) });
    Object.assign(row, { isDirectionUnknown: Boolean(isDirectionUnknown), isWhole: Boolean(isWhole) });
  } else {
    Object.assign(row, { id: rest[0], source: lookUp(row.detail?.source), suspect: lookUp(row.detail?.suspect) });
  }
  if (row.detail) for (const side of SIDES) row.detail[side] = lookUp(row.detail[side]);
  return row;
}

function main(data, root) {
  setTitle(`Report on ${data.name}`);
  const rows = data.rows.map((row, index) => readRow(row, index, data));
  const results = resultsView(data, rows);
  const overview = html("div", { class: "stack" }, totals(data), omissions(data), tabs(data, rows, results));
  const single = html("div", { class: "stack" });
  root.append(overview, single);

  let opener = null;
  let scrolled = 0;
  function route() {
    const row = rows[Number(location.hash.match(/^#result-(\d+)$/)?.[1]) - 1];
    if (row && !overview.hidden) [opener, scrolled] = [document.activeElement, scrollY];
    overview.hidden = Boolean(row);
    single.hidden = !row;
    fill(single, row && resultView(row, results.table.rows));
    scrollTo(0, row ? 0 : scrolled);
    (row ? single.querySelector("h2") : opener)?.focus({ preventScroll: true });
  }
  history.scrollRestoration = "manual";
  addEventListener("hashchange", route);
  addEventListener("keydown", ({ key }) => {
    if (key === "Escape" && overview.hidden) location.hash = "all";
  });
  route();
}

function totals({ isScan, summary, total, bins, rejected, stories }) {
  const names = { ...(isScan ? MATCH_LABELS : PAIR_LABELS) };
  // With two classes any reuse is P, so a scan's labels tell nothing.
  if (summary?.classes === 2) for (const label of isScan ? LABELS : ["SP"]) delete names[label];
  return tiles([
    isScan && summary && [count(summary.processed), "Documents"],
    [count(total), isScan ? "Matches" : "Pairs"],
    ...Object.entries(names).map(([label, name]) => [count(sum(bins[label])), name, label]),
    isScan && [count(stories.total), "Stories"],
    [count(rejected.total), "Not checked"],
  ]);
}

function omissions({ summary, total, rows, details }) {
  const detailed = Object.keys(details).length;
  const capped = summary?.capped?.candidates;
  const listed = rows.length < total ? `lists ${count(rows.length)} of the` : "lists all";
  return [
    !summary && notice("This run is a stream, or has not finished. These are its results so far."),
    capped > 0 && notice(`To bound its work, the scan did not check ${counted(capped, "weaker candidate pair")}.`),
    detailed < total &&
      notice(
        `To stay small, this page ${listed} ${count(total)} results and holds the evidence for `,
        `${count(detailed)}, highest scores first. Search finds words only in those. Totals count `,
        "every result. For everything, run paryay report with --full.",
      ),
  ];
}

function tabs(data, rows, results) {
  const showMatches = (members) => {
    results.restrictTo(members);
    bar.firstChild.click();
    bar.firstChild.focus();
  };
  const views = [
    [data.isScan ? "Matches" : "Results", () => [spreadCard(data), results.element]],
    data.isScan && ["Documents", () => sharesView(data, rows)],
    data.isScan && ["Stories", () => storiesView(data, rows, showMatches)],
    data.outlets?.totals.length > 0 && ["Outlets", () => outletsView(data)],
    data.rejected.total > 0 && ["Not checked", () => rejectedView(data.rejected)],
  ].filter(Boolean);
  const panels = views.map(([, draw], at) => html("div", { class: "stack tab", hidden: at > 0 }, draw()));
  const choose = (chosen) => panels.forEach((panel, at) => (panel.hidden = at !== Number(chosen)));
  const bar = switcher("Parts of the report", views.map(([name]) => name), "0", choose);
  return [views.length > 1 && html("nav", {}, bar), panels];
}

function spreadCard({ bins, isScan, total, models, summary }) {
  const { ugc, min_words: least, skip_quotations: quotations, template } = summary?.rules ?? {};
  const boilerplate = summary?.boilerplate?.sentences;
  const note = [
    `Judged by ${models.join(", ")}.`,
    ugc && " UGC 2018 rules apply.",
    least > 0 && ` Passages of under ${least} words are left out.`,
    quotations && " Quotations are left out.",
    template && " A template's text is left out.",
    boilerplate > 0 && ` ${counted(boilerplate, "sentence")} of boilerplate, such as footers, left out.`,
  ];
  const axis = isScan
    ? unitAxis("Share of the suspect reused", percent)
    : unitAxis("Score (for documents, the share reused)");
  return total > 0 && card("The spread of scores", note, histogram(bins, axis));
}

function resultColumns({ isScan, languages }) {
  const side = (name) => ({
    title: SIDE_NAMES[name],
    class: name === "source" || !isScan ? "optional" : null,
    key: isScan && ((row) => row[name].name),
    cell: (row) => (isScan ? documentCell : opening)(row[name], row.language),
  });
  const verdict = (row) => [
    labelBadge(row.label),
    row.warnings > 0 && html("span", { class: "flag" }, "warning"),
    row.isDirectionUnknown && html("span", { class: "flag" }, "order unknown"),
  ];
  const score = (row) => (isScan && !row.isWhole ? percent(row.score) : row.score.toFixed(2));
  const link = (row) => html("a", { href: resultLink(row), "aria-label": `Open ${resultName(row)}` }, "Open");
  return [
    !isScan && { title: "Pair", class: "id", key: (row) => row.id, cell: (row) => html("bdi", {}, row.id) },
    side("source"),
    side("suspect"),
    { title: "Language", class: "narrow optional", key: (row) => languages[row.language], cell: (row) => languages[row.language] },
    { title: "Label", class: "verdict-cell", key: (row) => -LABELS.indexOf(row.label), cell: verdict },
    { title: "Score", class: "score", key: (row) => row.score, cell: (row) => [score(row), meter(row.score)] },
    { header: html("span", { class: "unseen" }, "Evidence"), class: "open screen-only", cell: (row) => row.detail && link(row) },
  ].filter(Boolean);
}

function resultsView(data, rows) {
  const table = new PagedTable(resultColumns(data), rows, "Score");
  const tests = new Map();
  const apply = (name, test) => {
    if (test) tests.set(name, test);
    else tests.delete(name);
    const all = [...tests.values()];
    table.filter((row) => all.every((each) => each(row)));
  };
  const choice = (name, options, test) => {
    const onchange = ({ target }) => apply(name, target.value && ((row) => test(row, target.value)));
    const items = [["", `${name}: any`], ...options].map(([value, text]) => html("option", { value }, text));
    return options.length > 1 && html("select", { "aria-label": name, onchange }, items);
  };
  const tick = (name, test) => {
    const onchange = ({ target }) => apply(name, target.checked && test);
    return rows.some(test) && html("label", {}, html("input", { type: "checkbox", onchange }), name);
  };
  const outletChoice = (side) => {
    const names = [...new Set(rows.map((row) => row[side].outlet).filter(Boolean))].sort();
    return choice(`${SIDE_NAMES[side]} outlet`, names.map((name) => [name, name]), (row, name) => row[side].outlet === name);
  };
  const restrictTo = (members) => {
    story.hidden = !members;
    apply("story", members && ((row) => members.has(row.source) || members.has(row.suspect)));
  };
  const story = button("One story only ✕", () => restrictTo(null), { hidden: true });
  const labels = LABELS.filter((label) => sum(data.bins[label]) > 0).map((label) => [label, label]);
  const floors = [0.1, 0.25, 0.5, 0.75, 0.9].map((least) => [least, `${data.isScan ? percent(least) : least} or more`]);
  const filters = [
    searchBox("Search ids and texts", (query) => apply("search", query && ((row) => rowHolds(row, query)))),
    choice("Label", labels, (row, label) => row.label === label),
    choice("Score", floors, (row, least) => row.score >= Number(least)),
    choice("Language", Object.entries(data.languages), (row, code) => row.language === code),
    data.isScan && SIDES.map(outletChoice),
    data.isScan && tick("Between outlets", ({ source, suspect }) => source.outlet !== suspect.outlet),
    tick("With warnings", (row) => row.warnings > 0),
    story,
  ];
  const element = card(data.isScan ? "Matches" : "Results", null, html("div", { class: "filters" }, filters), table.element);
  return { element, table, restrictTo };
}

function rowHolds(row, query) {
  row.haystack ??= searchable(row.id ?? "");
  return row.haystack.includes(query) || SIDES.some((side) => documentHolds(row[side], query));
}

function resultName(row) {
  return row.id ?? `${row.suspect.name} against ${row.source.name}`;
}

/** Previous and next follow the table, as it is sorted and filtered. */
function resultView(row, listed) {
  const openable = listed.filter((each) => each.detail);
  const at = openable.indexOf(row);
  const step = (caption, other) => button(caption, () => (location.hash = resultLink(other)), { disabled: at < 0 || !other });
  const bar = html(
    "div",
    { class: "toolbar" },
    html("a", { href: "#all", class: "button screen-only" }, "← Back to the report"),
    html("h2", { tabindex: -1, class: "result-name" }, html("bdi", {}, resultName(row))),
    html("p", { class: "screen-only" }, step("Previous result", openable[at - 1]), " ", step("Next result", openable[at + 1])),
  );
  if (!row.detail) return [bar, notice("This page has no room for this evidence. Run paryay report with --full.")];
  // A pair's texts have no names of their own.
  const side = (name) => (row.id === undefined ? row.detail[name] : { ...row.detail[name], name: null });
  return [
    bar,
    row.isDirectionUnknown && notice("The dates don't tell which came first, so the source may be the copy."),
    comparisonView({ result: row.detail.result, source: side("source"), suspect: side("suspect") }),
  ];
}

function rejectedView({ total, reasons, listed }) {
  const column = (title, name, style) => ({ title, class: style, key: (row) => row[name], cell: (row) => html("bdi", {}, row[name]) });
  const columns = [
    column("Where", "place"),
    column("Reason", "reason", "id"),
    column("Detail", "detail"),
    column("Content", "content", "note optional"),
  ];
  const note = [
    `These records were rejected, so nothing is known of them: ${reasons.map(([reason, n]) => `${reason} (${count(n)})`).join(", ")}. `,
    total > listed.length && `The first ${count(listed.length)} are listed. `,
    "All are in the folder's rejected*.jsonl.",
  ];
  return card("Not checked", note, new PagedTable(columns, listed).element);
}
