import assert from "node:assert/strict";
import { openTab, painted, rowsOf, setting, view } from "./browser.js";
import { pageTest, stored, storedText } from "./reports.js";

const UNITS = { ns: 1, µs: 1e3, ms: 1e6, s: 1e9 };

function assertDuration(text, nanoseconds) {
  const [, number, unit] = /([\d.]+) (ns|µs|ms|s)/.exec(text);
  assert.ok(Math.abs((number * UNITS[unit]) / nanoseconds - 1) < 0.006, `${text} is not ${nanoseconds} ns`);
}

/** Each point of a chart begins with one move. */
async function pointsDrawn(chart, kind) {
  const paths = await chart
    .locator(`.dots${kind}`)
    .evaluateAll((all) => all.map((path) => path.getAttribute("d")));
  return paths.join("").split("M").length - 1;
}

pageTest("the first screen has the median, its interval and the hot spots", "scene", async (page) => {
  const median = page.locator(".stat").first();
  assertDuration(
    await median.locator(".value").textContent(),
    stored("scene", "bench.json").summary.median_ns,
  );
  assert.match(await median.textContent(), / to .* at 95%/);
  assert.match(await view(page).textContent(), /No baseline/);
  const hot = page.getByRole("table", { name: "Hot spots" }).getByRole("link", { name: /integrate/ });
  assert.ok((await hot.boundingBox()).y < 900);
});

pageTest("runs are drawn with their warm-ups and outliers", "scene#runs", async (page) => {
  const bench = stored("scene", "bench.json");
  const chart = view(page).locator(".chart").first();
  assert.equal(await pointsDrawn(chart, ""), 12 + 2);
  assert.equal(await pointsDrawn(chart, ".warmup"), 2);
  assert.equal(await pointsDrawn(chart, ".outlier"), bench.outliers.length);
  assert.ok((await view(page).locator(".bin").count()) > 0);
  const times = await rowsOf(page, "Measured time");
  assertDuration(times.find((row) => row.Measure === "Slowest").Value, bench.summary.max_ns);
});

pageTest("one run has no interval, and the page says that it is not stable", "timed", async (page) => {
  assert.match(await view(page).textContent(), /One run gives no interval/);
  assert.match(await page.getByLabel("Warnings").textContent(), /not stable/);
  await openTab(page, "History");
  assert.deepEqual(
    (await rowsOf(page, "History")).map((row) => row.Runs),
    ["1", "6", "6"],
  );
});

pageTest("a failed gate shows both sides and names the culprit", "regressed", async (page) => {
  const { comparison } = stored("regressed", "bench.json");
  assert.match(await view(page).textContent(), /slower \+?\d.*gate failed/);
  await openTab(page, "Runs");
  assert.equal(await pointsDrawn(view(page).locator(".chart").first(), ".baseline"), 12);
  const [median] = await rowsOf(page, "Measured time");
  assertDuration(median.Baseline, comparison.baseline.summary.median_ns);

  await openTab(page, "Comparison");
  assert.equal((await rowsOf(page, "Ratios"))[0].Verdict, "slower");
  await page
    .getByRole("table", { name: "What changed: CPU time" })
    .getByRole("link", { name: /check_collisions/ })
    .click();
  assert.match(await page.getByRole("table", { name: "Callees" }).textContent(), /integrate/);
});

pageTest("a median over its budget is marked, and not the comparison", "budget", async (page) => {
  const stat = (label) =>
    view(page)
      .locator(".stat", { has: page.locator(".label", { hasText: label }) })
      .textContent();
  assert.match(await stat("Median time"), /over budget.*the budget is 1\.00 µs/);
  assert.doesNotMatch(await stat("Verdict"), /gate/);
  await openTab(page, "Comparison");
  assert.match(await stat("Candidate"), /over budget/);
  assert.doesNotMatch((await stat("Baseline")) + (await stat("Verdict")), /over budget|gate/);
});

pageTest("the index, the page and the terminal write a change in one way", "index.html", async (page) => {
  const rows = await rowsOf(page, "Benchmarks");
  const index = page.url();
  // One is a factor, and the other a percentage. The summary has the terminal's headline.
  for (const report of ["regressed", "budget"]) {
    const { name } = stored(report, "bench.json");
    const [, ratio, low, high] = /(\S+) \((\S+) to (\S+)\) against/.exec(
      storedText(report, "summary.md").replaceAll("\\", ""),
    );
    assert.ok(rows.find((row) => row.Name === name).Outcome.includes(` ${ratio}`), ratio);
    await page.getByRole("link", { name, exact: true }).click();
    const verdict = await page.locator(".stat", { hasText: "Verdict" }).textContent();
    assert.ok(verdict.includes(` ${ratio}`) && verdict.includes(`${low} to ${high}`), `${verdict}: ${ratio}`);
    await page.goto(index);
  }
});

for (const where of ["regressed", "diff.html"]) {
  pageTest(`${where} has a differential flame graph`, `${where}#comparison`, async (page) => {
    await view(page).getByRole("link", { name: "Explore" }).click();
    await page.getByRole("button", { name: "Against baseline", pressed: true }).waitFor();
    // A pointer that rests on the graph has a tip of its own.
    await page.mouse.move(0, 0);
    await painted(page);
    await view(page).locator(".flame").focus();
    for (let level = 0; level < 3; ++level) await page.keyboard.press("ArrowDown");
    assert.match(
      await page.getByRole("tooltip").textContent(),
      /check_collisions.*Baselineno samples.*Change\+/,
    );
    await page.getByRole("button", { name: "Baseline's" }).click();
    assert.equal(await setting(page, "widths"), "baseline");
  });
}

pageTest("the index leads to every report, a failed gate first", "index.html", async (page) => {
  const rows = await rowsOf(page, "Benchmarks");
  assert.deepEqual(
    rows.map((row) => row.Name),
    [
      stored("budget", "bench.json").name,
      "regressed",
      "crew",
      "faults",
      "guesses",
      "recorded",
      "scene",
      "timed",
    ],
  );
  assert.match(rows[0].Outcome, /gate failed.*over budget/);
  assert.match(rows[1].Outcome, /gate failed/);
  assert.match(rows[6]["Hottest function"], /%/);
  assertDuration(rows[6].Median, stored("scene", "bench.json").summary.median_ns);
  await page.getByRole("link", { name: "recorded" }).click();
  await page.getByRole("heading", { name: "recorded" }).waitFor();
});
