// Prints, as JSON, the milliseconds from opening a report at each view until that view is drawn.
import { addressOf, launch, painted, visit } from "./browser.js";

const VIEWS = {
  overview: ".flame canvas",
  flame: ".flame canvas",
  "flame?shape=up": ".flame canvas",
  "functions?fn=0": ".inspector tbody tr",
  tree: "tbody tr",
};

const [file, repeats] = process.argv.slice(2);
const browser = await launch();
const times = {};
try {
  for (const [route, sign] of Object.entries(VIEWS)) {
    for (let repeat = 0; repeat < Number(repeats); ++repeat) {
      const tab = await browser.newPage();
      await visit(tab, addressOf(file, `#${route}`), async (page) => {
        await page.locator(sign).first().waitFor();
        await painted(page);
        (times[route] ??= []).push(await page.evaluate(() => performance.now()));
      });
      await tab.close();
    }
  }
} finally {
  await browser.close();
}
console.log(JSON.stringify(times));
