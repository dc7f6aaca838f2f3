function main({ languages }, root) {
  setTitle("Evaluation");
  document.querySelector("footer").textContent =
    "Figures run high on pairs that a model was trained on.";
  fill(root, languages.map(languageCard));
}

function languageCard({ name, models, labels, confusion, curve }) {
  const total = sum(confusion.flat());
  const right = sum(confusion.map((row, at) => row[at]));
  const note = `${count(right)} of ${counted(total, "pair")} right. Judged by ${models.join(", ")}.`;
  const plots = [confusionFigure(labels, confusion), curveFigure(labels, confusion, curve)];
  const title = `${name}: accuracy ${(right / total).toFixed(3)}`;
  return card(title, note, html("div", { class: "plots" }, plots));
}

function captioned(title, note, content) {
  const caption = html("figcaption", {}, html("h3", {}, title), html("p", { class: "note" }, note));
  return html("figure", {}, caption, content);
}

function confusionFigure(labels, confusion) {
  const cell = (row, column) => {
    const weight = confusion[row][column] / (sum(confusion[row]) || 1);
    return { text: count(confusion[row][column]), weight, title: `${percent(weight)} of its row` };
  };
  const named = (word) => labels.map((label) => `${word} ${label}`);
  const table = heatTable("", named("True"), named("Judged"), cell);
  return captioned("Confusion matrix", "A darker cell holds more of its row.", table);
}

function curveFigure(labels, confusion, curve) {
  const title = "Precision and recall of P";
  if (!curve) return captioned(title, "No pair is truly P, so there is no curve.");
  const { element, across, up } = plotFrame(
    title,
    440,
    270,
    unitAxis("Recall"),
    unitAxis("Precision"),
  );
  const steps = curve.points.map(([recall, precision]) => `V${up(precision)} H${across(recall)}`);
  const start = `M${across(0)},${up(curve.points[0][1])}`;
  element.append(svg("path", { class: "curve", d: start + steps.join(" ") }));
  let note = `Average precision ${curve.average.toFixed(3)}.`;
  const p = labels.indexOf("P");
  const judged = sum(confusion.map((row) => row[p]));
  if (judged > 0) {
    const [recall, precision] = [confusion[p][p] / sum(confusion[p]), confusion[p][p] / judged];
    element.append(
      svg("circle", { class: "point", cx: across(recall), cy: up(precision), r: 5.5 }),
    );
    note += ` The dot is the labels given: precision ${precision.toFixed(3)}, recall ${recall.toFixed(3)}.`;
  }
  return captioned(title, note, element);
}
