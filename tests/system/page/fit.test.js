// What a narrow window or a long name must not take away.
import assert from "node:assert/strict";
import { openTab, painted, rowsOf, view } from "./browser.js";
import { LAPTOP, PHONE, TABLET, editedPage, pageTest, stored } from "./reports.js";

/** The texts of the elements that are hidden, or cut off by their cell or by anything within it. */
function cutOff(locator) {
  return locator.evaluateAll((all) =>
    all
      .filter((element) => {
        const cell = element.closest("th, td");
        const [own, room] = [element, cell].map((box) => box.getBoundingClientRect());
        return own.width === 0 || own.right > room.right + 1 || element.scrollWidth > element.clientWidth + 1;
      })
      .map((element) => element.textContent),
  );
}

for (const size of [TABLET, PHONE]) {
  const { width } = size.viewport;
  pageTest(
    `every column can be reached at ${width} px`,
    "scene",
    async (page) => {
      const seen = [];
      for (const tab of ["Functions", "Call tree", "Timeline", "History", "System calls"]) {
        await openTab(page, tab);
        assert.deepEqual(await cutOff(view(page).locator("th, td.num")), [], tab);
        const beyond = await view(page)
          .locator(".table")
          .evaluateAll(
            (tables) =>
              tables.filter((table) => {
                table.scrollLeft = table.scrollWidth;
                const scrolls = getComputedStyle(table).overflowX === "auto";
                return (
                  !scrolls || table.querySelector("th:last-child").getBoundingClientRect().right > innerWidth
                );
              }).length,
          );
        assert.equal(beyond, 0, tab);
        seen.push(...(await view(page).locator("th:visible").allTextContents()));
      }
      for (const title of ["Waiting", "Where", "Slowest", "Per call"]) assert.ok(seen.includes(title), title);
    },
    size,
  );

  pageTest(
    `the call tree keeps each function's own name at ${width} px`,
    "crew#tree?q=scramble",
    async (page) => {
      const names = view(page).locator(".name b");
      assert.equal(await names.last().textContent(), "scramble");
      const ownWords = names.filter({ hasText: /^(shift|checksum|digest|scramble)$/ });
      assert.deepEqual(await cutOff(ownWords), []);
      const { x, width: length } = await names.last().boundingBox();
      assert.ok(x + length <= width);
    },
    size,
  );
}

pageTest(
  "the index has whole names and figures",
  "index.html",
  async (page) => {
    assert.match(await page.getByRole("table").textContent(), /a_name_that_is_very_long/);
    assert.deepEqual(await cutOff(page.locator("th, td")), []);
    assert.equal(await page.locator(".table").evaluate((table) => table.scrollWidth - table.clientWidth), 0);
  },
  LAPTOP,
);

const LONG_NAME = `integrate_${"over_a_long_way_".repeat(12)}()`;
const longNames = editedPage("regressed", "long.html", ({ diff }) => {
  for (const change of diff.time)
    Object.assign(change, { name: LONG_NAME, file: `${"long_".repeat(9)}.cpp` });
});

pageTest(
  "a comparison has whole names and figures",
  `${longNames}#comparison`,
  async (page) => {
    assert.ok((await view(page).textContent()).includes(LONG_NAME));
    assert.deepEqual(await cutOff(view(page).locator("th, td")), []);
  },
  LAPTOP,
);

pageTest(
  "a phone shows each result's commit",
  "timed#history",
  async (page) => {
    const commit = stored("timed", "bench.json").build.commit.slice(0, 7);
    assert.deepEqual(
      (await rowsOf(page, "History")).map((row) => Object.values(row)[0]),
      [commit, commit, commit],
    );
    await painted(page);
    assert.equal(await view(page).locator(".chart text", { hasText: commit }).count(), 3);
    // A tap is a click with no pointer left over the point.
    await view(page)
      .locator(".dots.candidate")
      .evaluate((dots) => {
        const { x, y } = dots.getPointAtLength(0).matrixTransform(dots.getScreenCTM());
        dots.dispatchEvent(new MouseEvent("click", { clientX: x, clientY: y, bubbles: true }));
      });
    assert.ok((await page.getByRole("tooltip").textContent()).includes(commit));
  },
  PHONE,
);
