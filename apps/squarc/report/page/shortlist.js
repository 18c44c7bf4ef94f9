// The candidates of one substrate with the lowest predicted errors.

function offerShortlists(entries, task, confidence) {
  const menu = find("#shortlist select");
  const listing = entries.filter((entry) => entry.shortlist.length > 0);
  // Until the reader chooses: a substrate without scores is what predictions are for.
  const first = named(listing, menu.value) ?? listing.find((entry) => !entry.accuracy);
  find("#shortlist").hidden = listing.length === 0;
  offer(menu, listing, (entry) => showShortlist(entry, task, confidence), first);
}

function showShortlist({ substrate, shortlist, records, outside }, { measure }, confidence) {
  const scored = shortlist.some(({ actual }) => actual !== null);
  const most = Math.max(...shortlist.map(({ high }) => high)) || 1;
  const rows = shortlist.map(({ run, evaluation, predicted, low, high, outside, actual }) => {
    const dot = styled(element("span", { className: "dot" }), { left: percent(predicted / most) });
    return [
      [recordText(run, evaluation), " ", outside ? element("small", { className: "failed" }, "⚠ outside") : ""],
      element("strong", {}, number(predicted)),
      interval(low, high),
      element("div", { className: "track" }, bar(low / most, high / most, substrate.colour), dot),
      ...(scored ? [number(actual)] : []),
    ];
  });
  const head = ["Candidate", `Predicted ${measure}`, `${percentText(confidence)} interval`, ""];
  fillTable("#shortlist .card", scored ? [...head, `Actual ${measure}`] : head, rows);

  const warning =
    `${number(outside)} of this substrate's ${counted(records, "candidate")} behave outside the training data ` +
    "and so come last, marked ⚠: there neither the prediction nor its interval can be trusted.";
  find("#outside").replaceChildren(outside > 0 ? warning : "");
  const [{ run, evaluation }] = shortlist;
  const command = `squarc pick DIR --substrate ${shellWord(substrate.name)} --record ${run} ${evaluation}`;
  find("#shortlist code").replaceChildren(command);
}

const shellWord = (text) => (/^[\w.-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);
