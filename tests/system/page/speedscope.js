// Opens a file in the speedscope app, and prints the rows of its table of functions as JSON.
import { createRequire } from "node:module";
import { addressOf, launch } from "./browser.js";

const app = createRequire(import.meta.url).resolve("speedscope/dist/release/index.html");
const browser = await launch();
try {
  const page = await browser.newPage({ viewport: { width: 1200, height: 2000 } });
  await page.goto(addressOf(app));
  await page.locator("input[type=file]").setInputFiles(process.argv[2]);
  await page.getByText("Sandwich").click();
  await page.locator("tr td").first().waitFor();
  const rows = await page
    .locator("tr:has(td)")
    .evaluateAll((all) => all.map((row) => [...row.cells].map((cell) => cell.textContent)));
  console.log(JSON.stringify(rows));
} finally {
  await browser.close();
}
