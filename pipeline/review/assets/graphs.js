// Draws UNL graphs as trees that grow from left to right.

const ROW = 50;
const NODE_HEIGHT = 40;
const EDGE_LENGTH = 104;
const MATCH_SIGNS = { same: "=", relabelled: "≈", synonyms: "≈", "synonyms-relabelled": "≈" };
const MATCH_NAMES = {
  same: "the same in both",
  relabelled: "the same words, in another relation",
  synonyms: "the same relation, between synonyms",
  "synonyms-relabelled": "synonyms, in another relation",
};
const RELATION_NAMES = {
  agt: "doer",
  and: "and",
  aoj: "described thing",
  bas: "compared with",
  ben: "beneficiary",
  cag: "co-doer",
  cnt: "content",
  cob: "co-object",
  con: "condition",
  coo: "at the same time",
  dur: "duration",
  gol: "goal",
  ins: "instrument",
  man: "manner",
  met: "method",
  mod: "modifier",
  nam: "name",
  obj: "object",
  or: "or",
  plc: "place",
  plt: "final place",
  pof: "part of",
  pos: "owner",
  ptn: "partner",
  pur: "purpose",
  qua: "quantity",
  rsn: "reason",
  scn: "setting",
  seq: "earlier event",
  src: "origin",
  tim: "time",
  tmf: "starting time",
  tmt: "final time",
  via: "route",
};

let ruler;

function textWidth(text, size) {
  ruler ??= document.createElement("canvas").getContext("2d");
  ruler.font = `${size}px ${getComputedStyle(document.body).fontFamily}`;
  return ruler.measureText(text).width;
}

/** Gives each node a box. A leaf takes the next row, and a parent stands midway to its children. */
function layOut(nodes, edges) {
  const boxes = nodes.map(([word, attributes]) => {
    const detail = attributes
      .filter((name) => name !== "entry")
      .map((name) => `@${name}`)
      .join(" ");
    const width = Math.max(textWidth(word, 15), textWidth(detail, 10)) + 18;
    return { word, detail, width, isEntry: attributes.includes("entry"), neighbours: [] };
  });
  for (const [, head, dependent] of edges) {
    boxes[head].neighbours.push(boxes[dependent]);
    boxes[dependent].neighbours.push(boxes[head]);
  }
  let rows = 0;
  const place = (box, x) => {
    box.x = x;
    const heights = [];
    for (const other of box.neighbours) {
      if (other.x === undefined) heights.push(place(other, x + box.width + EDGE_LENGTH));
    }
    box.y = heights.length ? (heights[0] + heights.at(-1)) / 2 : (rows++ + 0.5) * ROW;
    return box.y;
  };
  for (const box of [...boxes.filter((each) => each.isEntry), ...boxes]) {
    if (box.x === undefined) place(box, 2);
  }
  const width = Math.max(0, ...boxes.map((box) => box.x + box.width)) + 2;
  return { boxes, width, height: rows * ROW };
}

function drawNode({ word, detail, x, y, width }, language) {
  const middle = x + width / 2;
  return svg(
    "g",
    { class: "node" },
    svg("rect", { x, y: y - NODE_HEIGHT / 2, width, height: NODE_HEIGHT, rx: 7 }),
    svg("text", { x: middle, y: y + (detail ? 1 : 6), lang: language }, word),
    detail && svg("text", { x: middle, y: y + 15, class: "detail" }, detail),
  );
}

function drawEdge([label, head, dependent, number, match], boxes) {
  const [left, right] = [boxes[head], boxes[dependent]].sort((a, b) => a.x - b.x);
  const [start, end] = [left.x + left.width, right.x];
  const curve = `M${start},${left.y} h8 C${start + 24},${left.y} ${start + 10},${right.y} ${start + 30},${right.y} H${end}`;
  const arrow =
    left === boxes[head] ? `M${end},${right.y} l-7,-4 v8 z` : `M${start},${left.y} l7,-4 v8 z`;
  const meaning = `${RELATION_NAMES[label] ?? label}: ${MATCH_NAMES[match] ?? "no match"}`;
  return svg(
    "g",
    { class: `edge ${match ? "matched" : "unmatched"}` },
    svg("title", {}, meaning),
    svg("path", { d: curve, class: "line" }),
    svg("path", { d: arrow, class: "arrow" }),
    svg("rect", { x: end - 72, y: right.y - 10, width: 60, height: 20, rx: 10 }),
    svg(
      "text",
      { x: end - 42, y: right.y + 4 },
      match ? `${label} ${MATCH_SIGNS[match]}${number}` : label,
    ),
  );
}

function drawGraph(side, [nodes, edges, notation], language) {
  const { boxes, width, height } = layOut(nodes, edges);
  const matched = edges.filter((edge) => edge[3]).length;
  const caption = `${matched} of ${counted(edges.length, "relation")} matched`;
  const picture = svg(
    "svg",
    {
      viewBox: `0 0 ${width} ${height}`,
      role: "img",
      "aria-label": `The graph of the ${side}: ${caption}`,
    },
    edges.map((edge) => drawEdge(edge, boxes)),
    boxes.map((box) => drawNode(box, language)),
  );
  return html(
    "figure",
    { class: "graph", style: { "--width": `${width}px` } },
    html("figcaption", {}, html("span", { class: "side" }, SIDE_NAMES[side]), " ", caption),
    html("div", { class: "scroller", tabindex: 0 }, picture),
    html(
      "details",
      {},
      html("summary", {}, "In UNL notation"),
      html("pre", { lang: language }, notation),
    ),
  );
}

function graphsView(graphs, language) {
  const labels = new Set(graphs.flatMap(([, edges]) => edges.map(([label]) => label)));
  const glossary = [...labels].filter((label) => RELATION_NAMES[label]).sort();
  return [
    html(
      "div",
      { class: "graph-pair" },
      SIDES.map((side, at) => drawGraph(side, graphs[at], language)),
    ),
    html(
      "p",
      { class: "note" },
      "Relations with the same number match: = exactly, ≈ through a synonym or under another name. ",
      "Dashed ones have no match.",
    ),
    html(
      "p",
      { class: "legend" },
      glossary.map((label) =>
        html("span", {}, html("code", {}, label), ` ${RELATION_NAMES[label]}`),
      ),
    ),
  ];
}

function graphsOnDemand(graphs, language) {
  const details = html("details", { class: "graphs" }, html("summary", {}, "Meaning graphs (UNL)"));
  const draw = () => details.append(html("div", {}, graphsView(graphs, language)));
  details.addEventListener("toggle", draw, { once: true });
  return details;
}
