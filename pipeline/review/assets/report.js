// The report: totals, tabs, and one result at a time. A result's address is #result-N.

const PAIR_LABELS = { P: "Paraphrase", SP: "Semi-paraphrase", NP: "Not a paraphrase" };
const MATCH_LABELS = { P: "Mostly reused", SP: "Partly reused" };

function readRow([label, score, language, warnings, ...rest], index, data) {
  const row = { index, label, score, language, warnings, detail: data.details[index] };
  const lookUp = (doc) => (typeof doc === "number" ? data.documents[doc] : doc);
  if (data.isScan) {
    const [source, suspect, isDirectionUnknown, isWhole] = rest;
    Object.assign(row, { source: lookUp(source), suspect: lookUp(suspect) });
    Object.assign(row, {
      isDirectionUnknown: Boolean(isDirectionUnknown),
      isWhole: Boolean(isWhole),
    });
  } else {
    Object.assign(row, {
      id: rest[0],
      source: lookUp(row.detail?.source),
      suspect: lookUp(row.detail?.suspect),
    });
  }
  if (row.detail) for (const side of SIDES) row.detail[side] = lookUp(row.detail[side]);
  return row;
}

function main(data, root) {
  setTitle(`Report on ${data.name}`);
  const rows = data.rows.map((row, index) => readRow(row, index, data));
  const results = resultsView(data, rows);
  const overview = html(
    "div",
    { class: "stack" },
    totals(data),
    omissions(data),
    tabs(data, rows, results),
  );
  const single = html("div", { class: "stack" });
  root.append(overview, single);

  let opener = null;
  let scrolled = 0;
  function route() {
    const row = rows[Number(location.hash.match(/^#result-(\d+)$/)?.[1]) - 1];
    if (row && !overview.hidden) [opener, scrolled] = [document.activeElement, scrollY];
    overview.hidden = Boolean(row);
    single.hidden = !row;
    fill(single, row && resultView(row, results.table.rows, data.summary?.rules));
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
    capped > 0 &&
      notice(
        `To bound its work, the scan did not check ${counted(capped, "weaker candidate pair")}.`,
      ),
    detailed < total &&
      notice(
        `To stay small, this page ${listed} ${count(total)} results and holds the evidence for `,
        `${count(detailed)}, the closest first. Search finds words only in those. Totals count `,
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
  const panels = views.map(([, draw], at) =>
    html("div", { class: "stack tab", hidden: at > 0 }, draw()),
  );
  const choose = (chosen) => panels.forEach((panel, at) => (panel.hidden = at !== Number(chosen)));
  const bar = switcher(
    "Parts of the report",
    views.map(([name]) => name),
    "0",
    choose,
  );
  return [views.length > 1 && html("nav", {}, bar), panels];
}

function spreadCard({ bins, isScan, total, models, summary }) {
  const boilerplate = summary?.boilerplate?.sentences;
  const note = [
    `Judged by ${models.join(", ")}.`,
    summary?.rules && ` ${summary.rules}`,
    boilerplate > 0 &&
      ` ${counted(boilerplate, "sentence")} of boilerplate, such as footers, left out.`,
  ];
  const axis = isScan
    ? unitAxis("Share of the suspect reused", percent)
    : unitAxis("Score (for documents, the share reused)");
  return total > 0 && card("The spread of scores", note, histogram(bins, axis));
}

function rejectedView({ total, reasons, listed }) {
  const column = (title, name, style) => ({
    title,
    class: style,
    key: (row) => row[name],
    cell: (row) => html("bdi", {}, row[name]),
  });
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
