function main(pair, root) {
  const names = [pair.suspect.name, pair.source.name];
  setTitle(names.every(Boolean) ? names.join(" against ") : "Two texts compared");
  root.append(comparisonView(pair));
}
