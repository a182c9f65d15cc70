import assert from "node:assert/strict";
import { inspector, openTab, painted, rowsOf, setting, view } from "./browser.js";
import { functionNamed, pageTest, stored } from "./reports.js";

const profile = stored("scene", "profile.json");
const integrate = functionNamed(profile, "integrate");
const percent = (share) => `${(share * 100).toFixed(1)}%`;

pageTest("the flame graph zooms, searches and goes back", "scene#flame", async (page) => {
  const graph = view(page).locator(".flame");
  await graph.click({ position: { x: 5, y: 30 } });
  assert.equal(await setting(page, "zoom"), String(profile.tree[0].function));
  assert.match(await inspector(page).getByRole("heading").first().textContent(), /main/);
  await page.goBack();
  await inspector(page).waitFor({ state: "hidden" });

  await page.keyboard.press("/");
  await page.keyboard.type("INTEGRATE");
  assert.equal(
    await view(page).getByRole("status").textContent(),
    `${percent(integrate.total_share)} matched`,
  );
  await page.keyboard.type("x");
  assert.equal(await view(page).getByRole("status").textContent(), "No frame matches");
});

pageTest("bottom up, a function's callers lie under it", "scene#flame?shape=up&internals=1", async (page) => {
  await view(page).locator(".flame").focus();
  await page.keyboard.press("ArrowDown");
  const [hottest] = profile.functions;
  assert.ok((await page.getByRole("tooltip").textContent()).includes(percent(hottest.self_share)));
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  const [leaf, caller] = (await setting(page, "zoom")).split(".").map(Number);
  assert.equal(leaf, 0);
  assert.ok(hottest.callers.some((edge) => edge.function === caller));
});

pageTest("a search says what is folded into library calls", "scene#flame?q=introsort", async (page) => {
  const status = () => view(page).getByRole("status").textContent();
  const [, share] = /^([\d.]+%) matched, all in library internals$/.exec(await status());
  await page.getByRole("switch", { name: "Library internals" }).check();
  assert.equal(await status(), `${share} matched`);
  await page.getByRole("switch", { name: "Library internals" }).uncheck();
  for (const tab of ["Functions", "Call tree"]) {
    await openTab(page, tab);
    await view(page).getByRole("searchbox").fill("introsort");
    assert.match(await status(), /\b0 \w+; more in library internals$/);
  }
});

pageTest("a tab leads back to its view as it was left", "scene#flame?q=integrate", async (page) => {
  await view(page)
    .locator(".flame")
    .click({ position: { x: 5, y: 50 } });
  const state = () => Promise.all(["q", "zoom", "fn"].map((key) => setting(page, key)));
  const left = await state();
  assert.ok(left.every(Boolean));
  for (const tab of ["Runs", "Functions"]) {
    await openTab(page, tab);
    assert.equal(await setting(page, "q"), null);
    await openTab(page, "Flame graph");
    assert.deepEqual(await state(), left);
  }
  assert.equal(await view(page).getByRole("searchbox").inputValue(), "integrate");
  await page.getByRole("button", { name: "Reset zoom" }).press("Enter");
  assert.equal(await view(page).locator(".flame:focus").count(), 1);
});

pageTest(
  "bottom up, the call tree counts calls and finds callers",
  "scene#tree?shape=up&q=physics",
  async (page) => {
    const rows = await rowsOf(page, "Call tree");
    const at = rows.findIndex((row) => /integrate/.test(row.Function));
    assert.match(rows[at + 1].Function, /physics/);
    assert.deepEqual([rows[at].Calls, rows[at + 1].Calls], ["24", "12"]);
    assert.match(await view(page).getByRole("status").textContent(), /^Found in [1-9]/);
  },
);

pageTest("waiting time has a flame graph of its own", "scene#flame", async (page) => {
  await page.getByRole("button", { name: "Waiting" }).click();
  await view(page).getByRole("searchbox").fill("load_assets");
  const waited = profile.tree.reduce((sum, root) => sum + root.wait_ns, 0);
  const share = parseFloat(await view(page).getByRole("status").textContent());
  assert.ok(Math.abs(share - (100 * functionNamed(profile, "load_assets").wait_ns) / waited) < 0.1);
});

pageTest(
  "library internals are folded until they are asked for",
  "scene#functions?q=introsort",
  async (page) => {
    assert.deepEqual(await rowsOf(page, "Functions"), []);
    await page.getByRole("switch", { name: "Library internals" }).check();
    assert.match((await rowsOf(page, "Functions"))[0].Function, /__introsort_loop/);
  },
);

pageTest("the function table sorts, and tells unknown from zero", "scene#functions", async (page) => {
  await page.getByRole("button", { name: "Calls" }).click();
  const calls = (await rowsOf(page, "Functions")).map((row) => parseInt(row.Calls.replaceAll(",", "")));
  const counted = calls.filter(Number.isFinite);
  assert.deepEqual(
    calls.slice(0, counted.length),
    [...counted].sort((a, b) => b - a),
  );
  const only = async (query) => {
    await view(page).getByRole("searchbox").fill(query);
    return (await rowsOf(page, "Functions"))[0];
  };
  const hot = await only("integrate");
  assert.equal(hot.Calls, "24");
  assert.equal(
    hot.Total,
    `${percent(integrate.total_share)} ±${(integrate.total_share_error * 100).toFixed(1)}`,
  );
  const unsampled = profile.functions.find((fn) => fn.category === "user" && fn.calls && !fn.total_samples);
  assert.equal((await only(unsampled.name)).Total, "below resolution");
  assert.equal((await only("libc.so")).Calls ?? "–", "–");
});

pageTest("the call tree opens and closes by keyboard", "scene#tree", async (page) => {
  const names = async () => (await rowsOf(page, "Call tree")).map((row) => row.Function).join("\n");
  assert.match(await names(), /^main.*\n(.*\n)*.*physics.*\n.*integrate/);
  await page.getByRole("treegrid").focus();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowLeft");
  assert.doesNotMatch(await names(), /physics/);
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  assert.equal(await setting(page, "fn"), String(functionNamed(profile, "main").index));
  await page.keyboard.press("Escape");
  await inspector(page).waitFor({ state: "hidden" });
  await view(page).getByRole("searchbox").fill("integrate");
  assert.equal(await view(page).getByRole("status").textContent(), "Found in 2 places");
});

pageTest(
  "a function shows its callers, their shares and its code",
  `scene#functions?fn=${integrate.index}`,
  async (page) => {
    assert.deepEqual(
      (await rowsOf(page, "Callers")).map((row) => [row.Calls, row["Of this"], row["Of caller"]]),
      integrate.callers.map((edge) => ["12", percent(edge.callee_share), percent(edge.caller_share)]),
    );
    const code = page.getByRole("grid", { name: "Annotated code" });
    assert.ok((await code.textContent()).includes("// </script><!-- <script>alert(1)</script>"));
    for (const name of ["With assembly", "Instructions"]) {
      await page.getByRole("button", { name }).click();
      await painted(page);
      assert.match(await code.textContent(), /mul .*→ scene\.cpp:\d+/);
    }
    const shares = (await rowsOf(page, "Annotated code")).map((row) => parseFloat(row.Own ?? row.Share) || 0);
    assert.ok(Math.abs(shares.reduce((a, b) => a + b) - 100) < 1);

    await page
      .getByRole("table", { name: "Callers" })
      .getByRole("link", { name: /physics/ })
      .click();
    assert.match(await inspector(page).textContent(), /sole caller.*from the traced run/s);
  },
);

pageTest("system calls lead to the function that made them", "scene#syscalls", async (page) => {
  await page
    .getByRole("table", { name: "By function" })
    .getByRole("link", { name: /log_frame/ })
    .click();
  const [call] = await rowsOf(inspector(page), "System calls");
  assert.deepEqual([call.Call, call.Count], ["write", "12"]);
});

pageTest(
  "the timeline has zones, frames, counters and the way to Perfetto",
  "scene#timeline",
  async (page) => {
    const zones = await rowsOf(page, "Zones");
    assert.equal(zones.find((row) => row.Zone === "</script><img src=x onerror=alert(1)>").Calls, "12");
    assert.equal((await rowsOf(page, "Frames"))[0].Frames, "11");
    assert.equal((await rowsOf(page, "Counters"))[0].Highest, "14,050");
    assert.equal((await rowsOf(page, "Threads")).length, 2);
    assert.equal(
      await page.getByRole("link", { name: "trace.pftrace" }).getAttribute("href"),
      "trace.pftrace",
    );

    const tracks = view(page).locator(".tracks");
    await tracks.press("+");
    await page.waitForURL(/from=\d+&to=\d+/);
    await page.getByRole("button", { name: "Show all", exact: true }).click();
    await page.waitForURL(/#timeline$/);
  },
);

pageTest("arguments stay text", "scene", async (page) => {
  await openTab(page, "Details");
  assert.ok(
    (await view(page).textContent()).includes("'</script><!--<img src=x onerror=alert(1)>' 'two words'"),
  );
  assert.equal(await page.locator("img").count(), 0);
});

pageTest("another event than time is shown as a count", "faults#functions", async (page) => {
  const [hottest] = await rowsOf(page, "Functions");
  assert.match(hottest.Events, /^[\d,.]+$/);
  await openTab(page, "Overview");
  assert.match(await view(page).textContent(), /Sampled page-faults/);
});

pageTest("the heap's view leads to a flame graph by allocations", "scene#heap", async (page) => {
  const [top] = profile.heap.lines;
  const allocator = profile.functions[top.function];
  const [row] = await rowsOf(view(page), "Top allocators");
  assert.equal(row.Allocations, top.heap.allocations.toLocaleString("en-US"));
  await view(page).getByRole("img", { name: "Live memory over time" }).waitFor();
  await view(page).getByRole("link", { name: "Flame graph" }).first().click();
  assert.equal(await setting(page, "metric"), "allocations");
  await view(page).getByRole("searchbox").fill(allocator.name);
  const share = parseFloat(await view(page).getByRole("status").textContent());
  assert.ok(Math.abs(share - (100 * allocator.heap_total.allocations) / profile.heap.allocations) < 0.1);
});

pageTest(
  "a finding opens its line, with the simulation and the compiler's remark",
  "guesses",
  async (page) => {
    const finding = view(page).locator(".findings li").first();
    assert.match(await finding.textContent(), /at stake.at guesses\.cpp:8.*mispredicted 50%/);
    await finding.getByRole("link").click();
    assert.equal(await setting(page, "line"), "8");
    await inspector(page)
      .getByText(/Compiler: .*vectorize/)
      .waitFor();
    assert.match(await inspector(page).textContent(), /Simulated, with 32 KiB.*1,\d{3},\d{3} mispredicted/s);
  },
);
