import assert from "node:assert/strict";
import { IS_FIREFOX, openTab, painted, view } from "./browser.js";
import { pageTest } from "./reports.js";

const NARROW_AND_DARK = { viewport: { width: 380, height: 760 }, colorScheme: "dark" };

const OTHER_PASSES = ["Heap", "Timeline", "System calls"];
const absent = (tabs, reason) => Object.fromEntries(tabs.map((tab) => [tab, reason]));

/** The views of each report that have no data, and a part of the reason that each must give. */
const ABSENT = {
  scene: { Comparison: "CPPBENCH_BASELINE" },
  regressed: absent(OTHER_PASSES, "profile_regressed"),
  faults: { Comparison: "COMPARE", ...absent(OTHER_PASSES, "CPPBENCH_PASSES") },
  timed: {
    Comparison: "COMPARE",
    ...absent(["Flame graph", "Functions", "Call tree", ...OTHER_PASSES], "profile_timed"),
  },
  recorded: absent(["Runs", "Comparison", "History", ...OTHER_PASSES], "did not build"),
};

async function visitEveryView(page, reasons) {
  for (const tab of await page.locator("nav a").allTextContents()) {
    await openTab(page, tab);
    const text = await view(page).textContent();
    assert.doesNotMatch(text, /undefined|NaN|\bnull\b|\[object|Infinity/, tab);
    assert.equal(
      (await view(page).locator(".column > .absent").count()) > 0,
      tab in reasons,
      `${tab}: ${text}`,
    );
    assert.ok(text.includes(reasons[tab] ?? ""), `${tab}: ${text}`);
    const sideways = await view(page).evaluate((element) => element.scrollWidth - element.clientWidth);
    assert.equal(sideways, 0, `${tab} scrolls sideways`);
  }
}

for (const [name, reasons] of Object.entries(ABSENT)) {
  const options = name === "scene" || name === "regressed" ? NARROW_AND_DARK : {};
  pageTest(
    `each view of ${name} has data or a reason`,
    name,
    (page) => visitEveryView(page, reasons),
    options,
  );
}

pageTest(
  "the theme follows the system until it is chosen",
  "scene#flame",
  async (page) => {
    const look = async () => {
      await painted(page);
      return page.evaluate(() => [
        getComputedStyle(document.body).backgroundColor,
        document.querySelector("canvas").toDataURL(),
      ]);
    };
    const light = await look();
    await page.emulateMedia({ colorScheme: "dark" });
    await page.getByRole("button", { name: "Light" }).waitFor();
    const dark = await look();
    assert.ok(light[0] !== dark[0] && light[1] !== dark[1]);
    await page.getByRole("button", { name: "Light" }).click();
    assert.deepEqual(await look(), light);
  },
  { skip: IS_FIREFOX && "its driver cannot set the system's theme" },
);

pageTest("digits go to views, and a link that makes no sense does no harm", "scene", async (page) => {
  await page.keyboard.press("5");
  await page.waitForURL(/#flame$/);
  for (const route of [
    "flame?zoom=9999.x&fn=-1&shape=difference",
    "timeline?from=x&to=-5",
    "tree?sort=?",
    "%",
  ]) {
    await page.evaluate((hash) => (location.hash = hash), route);
    await painted(page);
    assert.ok(await view(page).isVisible());
  }
});

pageTest("a profile of an earlier build is flagged", "stale", async (page) => {
  assert.match(
    await page.getByLabel("Warnings").textContent(),
    /profile of .* is out of date: the program has changed/,
  );
  assert.match(await page.getByRole("table", { name: "Hot spots" }).textContent(), /integrate/);
});

pageTest("a damaged profile is named, and the timing stands", "damaged", async (page) => {
  assert.match(await page.getByLabel("Warnings").textContent(), /profile\.json is left out/);
  assert.match(await view(page).textContent(), /Median time/);
});
