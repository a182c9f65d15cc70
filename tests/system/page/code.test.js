// The source and assembly in the inspector, and the ways that lead there.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { inspector, painted, rowsOf, setting } from "./browser.js";
import { LAPTOP, TABLET, editedPage, functionNamed, pageTest, stored } from "./reports.js";

const crew = stored("crew", "profile.json");
const integrate = functionNamed(stored("scene", "profile.json"), "integrate");
const projectSource = (file) => readFileSync(new URL(`project/${file}`, import.meta.url), "utf8");
const cursor = (page) => inspector(page).locator('.listing [aria-selected="true"]');
const hotSpots = (page) => page.getByRole("table", { name: "Hot spots" }).getByRole("link");
const focused = (page) =>
  page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);

/** A thread's start may be sampled too, and no line of the user's leads there. */
function functionsUnderUsers(nodes, isUnder = false) {
  return nodes.flatMap((node) => {
    const counts = isUnder || crew.functions[node.function].category === "user";
    return [...(counts ? [node.function] : []), ...functionsUnderUsers(node.children, counts)];
  });
}

pageTest(
  "every hot spot opens on the user's line that leads to it, in sight",
  "crew",
  async (page) => {
    const opened = new Map();
    for (const link of await hotSpots(page).all()) {
      await link.press("Enter");
      await painted(page);
      if (!functionsUnderUsers(crew.tree).includes(Number(await setting(page, "fn")))) continue;
      const box = await cursor(page).boundingBox();
      assert.ok(box.y + box.height <= TABLET.viewport.height);
      opened.set(await link.textContent(), await cursor(page).locator(".text").textContent());
    }
    const source = ["crew.cpp", "crew_rest.cpp"].map(projectSource).join();
    for (const [name, line] of opened) assert.ok(line && source.includes(line), `${name} opened on ${line}`);
    const lineOf = (pattern) => [...opened].find(([name]) => pattern.test(name))[1];
    assert.match(lineOf(/scramble/), /the heavy checksum/);
    assert.match(lineOf(/^std::.*string/), /the allocation|^ +}$/);
    assert.doesNotMatch(lineOf(/^shift/), /heavy/);
  },
  TABLET,
);

pageTest(
  "a library's own code is one click from the user's line",
  `crew#functions?fn=${functionNamed(crew, "scramble").index}`,
  async (page) => {
    assert.match(await inspector(page).locator(".origin").textContent(), / crew\.cpp:19, in\sshift/);
    // Nearly all of this line's time is in its call, and it is measured against the function with its calls.
    const line = (await rowsOf(page, "Annotated code")).find((row) => /heavy/.test(row.Code));
    assert.ok(parseFloat(line.Total) > 25 && !(parseFloat(line.Own) > 25), JSON.stringify(line));
    await page.getByRole("button", { name: "Its own code" }).click();
    assert.match(await cursor(page).textContent(), /2862933555777941757U/);
  },
);

pageTest(
  "the keyboard follows a hot spot to its source, stays on a button, and goes back",
  "scene",
  async (page) => {
    const link = hotSpots(page).filter({ hasText: "integrate" });
    await link.press("Enter");
    assert.equal(await focused(page), "Annotated code");
    await page.getByRole("button", { name: "With assembly" }).press("Enter");
    await page.getByRole("button", { name: "With assembly", pressed: true }).waitFor();
    assert.equal(await focused(page), "With assembly");
    await page.keyboard.press("Escape");
    assert.equal(await focused(page), await link.textContent());
  },
  LAPTOP,
);

let branch;
const stalled = editedPage("scene", "stalled.html", ({ annotations }) => {
  const { instructions } = annotations[integrate.index];
  branch = instructions.findLast(({ address, target }) => target && target.address < address);
  for (const instruction of instructions) instruction.stalled_on = null;
  branch.stalled_on = instructions.find(({ host }) => host === branch.host).address;
});

pageTest(
  "a stalled branch leads to its target, and its stall to the load",
  `${stalled}#functions?fn=${integrate.index}&code=instructions&wide=1`,
  async (page) => {
    const address = async () => parseInt(await cursor(page).locator(".label").textContent(), 16);
    const row = inspector(page).locator("tr", { hasText: "waits on load" });
    await row.locator(".mnemonic").click();
    assert.equal(await address(), branch.target.address);
    await row.locator(".stall").click();
    assert.equal(await address(), branch.stalled_on);
  },
);
