// The views of a scan: each document's share by source, stories in time, and outlets.

const SOURCES_SHOWN = 4;
const DAY = 86_400_000;

function sharesView({ shares, documents }, rows) {
  const entries = shares.map(({ document: at, share, matches }) => {
    const doc = documents[at];
    const sources = matches.map(([index, part]) => {
      const row = rows[index];
      return { row, part, other: row.source === doc ? row.suspect : row.source };
    });
    return { doc, share, sources: sources.sort((a, b) => b.part - a.part) };
  });
  const columns = [
    {
      title: "Document",
      key: ({ doc }) => doc.name,
      cell: ({ doc, sources }) => documentCell(doc, sources[0].row.language),
    },
    {
      title: "Reused in all",
      class: "score",
      key: ({ share }) => share ?? -1,
      cell: ({ share }) => (share === null ? "judged whole" : [percent(share), meter(share)]),
    },
    {
      title: "By source",
      key: ({ sources }) => sources.length,
      cell: ({ sources }) => sourceList(sources),
    },
  ];
  const table = new PagedTable(columns, entries, "Reused in all");
  const search = searchBox("Search documents", (query) =>
    table.filter(({ doc }) => documentHolds(doc, query)),
  );
  const note = [
    "Text that several sources have counts once in all, and in full for each of them. ",
    "Where the order is unknown, a match counts for both documents.",
  ];
  return card(
    "Each document's share by source",
    note,
    html("div", { class: "filters" }, search),
    table.element,
  );
}

function sourceList(matches) {
  const item = ({ row, part, other }) =>
    html(
      "p",
      { class: "source-share" },
      html("b", {}, part === null ? row.label : percent(part)),
      meter(part ?? row.score),
      html("a", { href: resultLink(row), class: "line name" }, html("bdi", {}, other.name)),
      row.isDirectionUnknown && html("span", { class: "note" }, "order unknown"),
    );
  const rest = matches.slice(SOURCES_SHOWN);
  const more = html("details", {}, html("summary", {}, `${count(rest.length)} more`));
  more.addEventListener("toggle", () => more.append(html("div", {}, rest.map(item))), {
    once: true,
  });
  return [matches.slice(0, SOURCES_SHOWN).map(item), rest.length > 0 && more];
}

function storiesView({ stories, documents }, rows, showMatches) {
  const languages = new Map(rows.flatMap((row) => SIDES.map((side) => [row[side], row.language])));
  const entries = stories.listed.map((story) => {
    const members = story.members.map((at) => documents[at]);
    const times = members.filter((doc) => doc.published).map((doc) => Date.parse(doc.published));
    return { ...story, members, times, language: languages.get(members[0]) };
  });
  const axis = timeAxis(entries.flatMap((story) => story.times));
  const columns = [
    { title: "Story", cell: (story) => storyCell(story, showMatches) },
    {
      title: "Size",
      class: "size",
      key: (story) => story.size,
      cell: (story) => count(story.size),
    },
    axis && {
      title: "First seen",
      class: "date optional",
      key: (story) => story.times[0] ?? 0,
      cell: ({ times }) => times.length > 0 && formatDate(times[0], false),
    },
    axis && { class: "timeline", header: axis.header, cell: (story) => timeline(story, axis) },
  ];
  const table = new PagedTable(columns.filter(Boolean), entries, "Size");
  const search = searchBox("Search stories", (query) =>
    table.filter((story) => story.members.some((doc) => documentHolds(doc, query))),
  );
  const note = [
    "A story is a group of documents that share text. ",
    axis
      ? "◆ is its earliest, where the dates tell; ○ are the others."
      : "None has a date, so there is no timeline.",
    stories.total > entries.length &&
      ` These are the ${count(entries.length)} largest of ${count(stories.total)}.`,
  ];
  return card("Stories", note, html("div", { class: "filters" }, search), table.element);
}

function storyCell(story, showMatches) {
  const { members, headline, size, language } = story;
  const outlets = [...new Set(members.map((doc) => doc.outlet).filter(Boolean))];
  const item = (doc) => {
    const facts = [doc.published ? formatDate(doc.published) : "No date", doc.outlet, doc.name];
    return html("li", {}, facts.filter(Boolean).join(" · "));
  };
  const title = html("bdi", { lang: headline && language }, headline || members[0].name);
  return [
    html(
      "details",
      { class: "story" },
      html("summary", { class: "line" }, title),
      html("ul", { class: "note" }, members.map(item)),
      size > members.length &&
        html("p", { class: "note" }, `and ${count(size - members.length)} more`),
      button("Show its matches", () => showMatches(new Set(members)), { class: "screen-only" }),
    ),
    html("bdi", { class: "line note" }, outlets.join(", ")),
  ];
}

function timeAxis(times) {
  if (times.length === 0) return null;
  const first = times.reduce((a, b) => Math.min(a, b));
  const last = times.reduce((a, b) => Math.max(a, b));
  const place = (time) => `${last === first ? 50 : (100 * (time - first)) / (last - first)}%`;
  const ticks =
    last - first > 2 * DAY ? [first, (first + last) / 2, last] : [...new Set([first, last])];
  const captions = ticks.map((time) => html("span", {}, formatDate(time, last - first < 2 * DAY)));
  return { place, header: html("span", { class: "axis" }, captions) };
}

function timeline({ members, times, isOrderUnknown }, { place }) {
  if (times.length === 0) return html("span", { class: "note" }, "No dates");
  const dots = members
    .filter((doc) => doc.published)
    .map((doc, at) =>
      html("i", {
        class: at === 0 && !isOrderUnknown ? "earliest" : "later",
        style: { left: place(times[at]) },
        title: `${doc.outlet ?? doc.name}, ${formatDate(doc.published)}`,
      }),
    );
  const [from, to] = [Math.min(...times), Math.max(...times)];
  const span = html("b", { style: { left: place(from), right: `calc(100% - ${place(to)})` } });
  const label = `From ${formatDate(from)} to ${formatDate(to)}`;
  return html("div", { class: "track", role: "img", "aria-label": label }, span, dots.reverse());
}

function outletsView({ outlets }) {
  const { names, known, unknown, withMatches, totals } = outlets;
  const greatest = Math.max(
    1,
    ...known.flatMap((cells, row) => cells.filter((_, column) => column !== row)),
  );
  const cell = (row, column) => {
    const [sure, unsure] = [known[row][column], unknown[row][column]];
    const text = [
      html("b", {}, count(sure)),
      unsure > 0 && html("small", {}, ` +${count(unsure)}?`),
    ];
    if (sure + unsure === 0) return {};
    if (row === column) return { text: `${count(sure + unsure)} own` };
    const title = `${names[row]} after ${names[column]}: ${sure}; order unknown: ${unsure}`;
    return { text, title, weight: sure / greatest };
  };
  const note = [
    "Matches where the row's outlet published after the column's. After the + come those whose order ",
    "the dates don't tell. Both outlets may have taken the text from an agency. ",
    "On the diagonal, an outlet reused its own text.",
    withMatches > names.length &&
      ` These are the ${names.length} of ${count(withMatches)} outlets with most matches.`,
  ];
  const number = (title, name) => ({
    title,
    class: "number",
    key: (row) => row[name],
    cell: (row) => count(row[name]),
  });
  const columns = [
    {
      title: "Outlet",
      class: "outlet",
      key: (row) => row.outlet,
      cell: (row) => html("bdi", {}, row.outlet),
    },
    number("Documents", "documents"),
    number("Took from others", "as_suspect"),
    number("Others took from it", "as_source"),
    number("Order unknown", "direction_unknown"),
    number("Reused its own", "within_outlet"),
  ];
  return [
    names.length > 0 &&
      card("Who takes from whom", note, heatTable("Later ↓ Earlier →", names, names, cell)),
    card(
      "Outlets",
      "All but the documents are counts of matches.",
      new PagedTable(columns, totals, "Took from others").element,
    ),
  ];
}
