// Opens a file in the speedscope app, and prints the rows of its table of functions as JSON.
import { createRequire } from "node:module";
import { PATIENCE_MS, addressOf, launch } from "./browser.js";

const app = createRequire(import.meta.url).resolve("speedscope/dist/release/index.html");
const browser = await launch();
try {
  // It draws only the rows that are in view, and main comes last.
  const page = await browser.newPage({ viewport: { width: 1200, height: 6000 } });
  page.setDefaultTimeout(PATIENCE_MS);
  await page.goto(addressOf(app));
  await page.locator("input[type=file]").setInputFiles(process.argv[2]);
  await page.getByText("Sandwich").click();
  const table = page.locator("tr:visible", { hasText: "%" });
  await table.first().waitFor();
  const rows = await table.evaluateAll((all) =>
    all.map((row) => [...row.cells].map((cell) => cell.textContent)),
  );
  console.log(JSON.stringify(rows));
} finally {
  await browser.close();
}
