import assert from "node:assert/strict";
import { inspector, painted, rowsOf, view } from "./browser.js";
import { LAPTOP, pageTest, stored } from "./reports.js";

const crew = stored("crew", "profile.json").timeline;

/** The tips along a line down the part of the timeline that is in sight, each with its height in the window. */
function tipsDown(page, part) {
  return view(page)
    .locator(".tracks")
    .evaluate((tracks, across) => {
      const { left, top, bottom, width } = tracks.getBoundingClientRect();
      const tip = document.querySelector(".tooltip");
      const tips = [];
      for (let y = top; y < Math.min(bottom, innerHeight); y += 8) {
        const x = left + across * width;
        tracks.dispatchEvent(new PointerEvent("pointermove", { clientX: x, clientY: y }));
        const title = tip.hidden ? null : tip.querySelector(".title").textContent;
        if (title && title !== tips.at(-1)?.title) tips.push({ title, x, y });
      }
      return tips;
    }, part);
}

/** The middle of the longest of some spans, as a part of the trace. The scheduler decides where they fall. */
function middleOf(timeline, spans) {
  const [begin, end] = spans.reduce((a, b) => (b[1] - b[0] > a[1] - a[0] ? b : a));
  return (begin + end) / 2 / timeline.duration_ns;
}

async function titlesDuringAFrame(page, timeline) {
  const tips = await tipsDown(page, middleOf(timeline, timeline.picture.frames[0].intervals));
  return tips.map(({ title }) => title);
}

pageTest("each kind of lane has its tips", "scene#timeline", async (page) => {
  const titles = await titlesDuringAFrame(page, stored("scene", "profile.json").timeline);
  for (const title of ["render", "main", "sprites"]) assert.ok(titles.includes(title), titles.join());
});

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
    assert.equal((await titlesDuringAFrame(page, crew))[0], "tick");
  },
  LAPTOP,
);

pageTest(
  "a span leads to its own function, though another file has one of that name",
  "crew#timeline",
  async (page) => {
    const { names, threads } = crew.picture;
    // The main thread is the first, and calls the function of crew_rest.cpp.
    for (const [end, file] of [
      [0, /crew_rest\.cpp:3/],
      [-1, /crew\.cpp:17/],
    ]) {
      const spans = threads.at(end).calls.filter((call) => names[call[3]] === "shift()");
      const tips = await tipsDown(page, middleOf(crew, spans));
      const span = tips.filter(({ title }) => title === "shift()").at(end);
      await page.mouse.click(span.x, span.y);
      assert.match(await inspector(page).locator(".title").textContent(), file);
      await page.keyboard.press("Escape");
    }
  },
);
