// The figures that a substrate draws of itself.

function showPortraits(substrates) {
  const portrayed = substrates.filter(({ portrait }) => portrait?.figures?.length > 0);
  find("#portraits").hidden = portrayed.length === 0;
  offer(find("#portraits select"), portrayed, ({ portrait: { record, figures } }) => {
    find("#portraits .record").replaceChildren(`as configured in ${recordText(...record)}`);
    showPluginFigures("#portraits", figures);
  });
}
