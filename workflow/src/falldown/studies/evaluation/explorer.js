// A ROC curve to move along, with Tango's interval at each point. page_data.py makes the data.

const box = document.getElementById("curve-explorer");
const curves = JSON.parse(box.querySelector("script").textContent);
const menu = box.querySelector("select");
const slider = box.querySelector("input");
let rocChart, points;

const placeOfLeast = (values) => values.indexOf(Math.min(...values));
const percent = (share) => `${Number((100 * share).toPrecision(3))}%`;

// A curve starts at the point where its two errors are nearest to equal.
function chooseCurve() {
  const curve = curves[menu.selectedIndex];
  points = curve.fn.map((fn, i) => [curve.fp[i] / curve.negatives, 1 - fn / curve.positives]);
  slider.max = points.length - 1;
  slider.value = placeOfLeast(curve.fn.map((fn, i) => Math.abs(fn - curve.fp[i])));
}

function drawCurve(curve, place) {
  // The confident points lie at the far left, where a square-root scale makes room.
  const across = { title: "false-positive rate (root scale)", range: [0, 1], ticks: [0, 0.02, 0.1, 0.3, 0.6, 1], stretch: Math.sqrt };
  rocChart = chart(box.querySelector(".roc"), 260, across, { title: "recall", range: [0, 1], ticks: [0, 0.5, 1] });
  rocChart.line(points, "axis");
  const confident = points.filter((_, i) => curve.confident[i]);
  rocChart.line(confident, "blue bold");
  for (const point of confident) rocChart.dot(...point, "blue", 2.5);
  rocChart.dot(...points[place], "hollow", 6);
}

function drawInterval(curve, place) {
  const low = 100 * curve.low[place], high = 100 * curve.high[place];
  const estimate = (100 * (curve.fn[place] - curve.fp[place])) / (curve.positives + curve.negatives);
  const reach = [2, 10, 50, 100].find((end) => end >= Math.max(-low, high));
  const across = { title: "false negatives less false positives, % of rows", range: [-reach, reach], ticks: [-reach, 0, reach] };
  const bar = chart(box.querySelector(".interval"), 84, across, { title: "", range: [0, 1], ticks: [] });
  bar.line([[0, 0], [0, 1]], "dashed");
  bar.line([[low, 0.5], [high, 0.5]], curve.confident[place] ? "blue bold" : "red bold");
  bar.dot(estimate, 0.5, "hollow");
}

function draw() {
  const curve = curves[menu.selectedIndex], place = slider.valueAsNumber;
  drawCurve(curve, place);
  drawInterval(curve, place);
  box.querySelector("[role=status]").textContent =
    `False negatives: ${curve.fn[place]} of ${curve.positives} positives. ` +
    `False positives: ${curve.fp[place]} of ${curve.negatives} negatives. ` +
    `Tango's interval runs from ${percent(curve.low[place])} to ${percent(curve.high[place])} of the rows. ` +
    (curve.confident[place] ? "It holds zero, so this point is confident." : "It misses zero, so this point is not confident.") +
    (curve.confident.includes(1) ? "" : " Nor is any other point of this curve.");
}

onDrag(box.querySelector(".roc"), (along, down) => {
  slider.value = placeOfLeast(points.map(([a, b]) => Math.hypot(rocChart.x(a) - along, rocChart.y(b) - down)));
  draw();
});
menu.addEventListener("input", chooseCurve);
chooseCurve();
explore(box, draw);
