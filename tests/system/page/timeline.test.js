import assert from "node:assert/strict";
import { inspector, painted, rowsOf, view } from "./browser.js";
import { LAPTOP, pageTest } from "./reports.js";

/** The tips along a line down the part of the timeline that is in sight, each with its height in the window. */
function tipsDown(page, part) {
  return view(page)
    .locator(".tracks")
    .evaluate((tracks, across) => {
      const { left, top, bottom, width } = tracks.getBoundingClientRect();
      const tip = document.querySelector(".tooltip");
      const tips = [];
      for (let y = top; y < Math.min(bottom, innerHeight); y += 3) {
        const x = left + across * width;
        tracks.dispatchEvent(new PointerEvent("pointermove", { clientX: x, clientY: y }));
        const title = tip.hidden ? null : tip.querySelector(".title").textContent;
        if (title && title !== tips.at(-1)?.title) tips.push({ title, x, y: y + 2 });
      }
      return tips;
    }, part);
}

/** Where the threads begin and end is the scheduler's choice, so this looks at many moments. */
async function tipsAcross(page) {
  const moments = [];
  for (let part = 0.02; part < 1; part += 0.06) moments.push(await tipsDown(page, part));
  return moments.flat();
}

pageTest("frames and counters read as in the terminal", "crew#timeline", async (page) => {
  assert.equal((await rowsOf(page, "Frames"))[0].Frames, "120");
  const [load] = await rowsOf(page, "Counters");
  assert.deepEqual([load.Lowest, load.Highest, load.Last], ["100.1", "100.4", "100.1"]);
});

pageTest(
  "four threads fit a laptop, and the frames stay while internals scroll",
  "crew#timeline",
  async (page) => {
    const tracks = view(page).locator(".tracks");
    const overflow = () => tracks.evaluate((element) => element.scrollHeight - element.clientHeight);
    assert.equal((await rowsOf(page, "Threads")).length, 4);
    assert.equal(await overflow(), 0);
    const { y, height } = await tracks.boundingBox();
    assert.ok(y + height <= LAPTOP.viewport.height);

    await page.getByRole("switch", { name: "Library internals" }).check();
    assert.ok((await overflow()) > 100);
    await tracks.evaluate((element) => (element.scrollTop = element.scrollHeight));
    await painted(page);
    assert.ok((await tipsAcross(page)).some(({ title }) => title === "tick"));
  },
  LAPTOP,
);

pageTest(
  "a span leads to its own function, though another file has one of that name",
  "crew#timeline",
  async (page) => {
    // The main thread comes first.
    const spans = (await tipsAcross(page))
      .filter(({ title }) => /^shift/.test(title))
      .sort((a, b) => a.y - b.y);
    for (const [span, file] of [
      [spans[0], /crew_rest\.cpp:3/],
      [spans.at(-1), /crew\.cpp:17/],
    ]) {
      await page.mouse.click(span.x, span.y);
      assert.match(await inspector(page).locator(".title").textContent(), file);
      await page.keyboard.press("Escape");
    }
  },
);
