// What the study was, and whether it is finished.

function showHeader({ version, complete, pipeline, ranking }) {
  const { search, evaluations, runs } = pipeline.exploration;
  const facts = [
    ["Substrates", number(ranking.length)],
    ["Search", search.type],
    ["Runs", number(runs)],
    ["Evaluations per run", number(evaluations)],
  ];
  find("#version").append(version);
  find("#facts").append(...facts.map((fact) => element("div", {}, ...definitions([fact]))));
  if (complete) return;

  const total = (key) => number(ranking.reduce((sum, entry) => sum + entry[key], 0));
  find("#unfinished").hidden = false;
  find("#unfinished").append(
    element("strong", {}, "This study is unfinished: "),
    `${total("evaluations")} of ${total("planned_evaluations")} evaluations are done. Coverage grows with the ` +
      "budget, so the ranking may change. Run the pipeline again to resume.",
  );
}
