// Headless Chromium on pages from disk. A console message or a request to anything but the page fails a test.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** Tests share a loaded machine. */
export const PATIENCE_MS = 120_000;

/** CHROMIUM is the browser's path. */
export function launch() {
  return chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
}

export function addressOf(file, route = "") {
  return pathToFileURL(file).href + route;
}

/** Runs `use` on a fresh page, then checks that the page kept quiet. */
export async function visit(browser, address, use, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1360, height: 900 }, ...options });
  page.setDefaultTimeout(PATIENCE_MS);
  const complaints = [];
  page.on("console", (message) => complaints.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => complaints.push(error.stack));
  page.on("dialog", (dialog) => complaints.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on("request", (request) => {
    const isPage = request.isNavigationRequest() && request.url().startsWith("file:");
    if (!isPage) complaints.push(`request: ${request.url()}`);
  });
  try {
    await page.goto(address);
    await page.locator("h1").waitFor();
    await painted(page);
    await use(page);
    await painted(page);
  } finally {
    await page.close();
    assert.deepEqual(complaints, []);
  }
}

/** Canvases are drawn a frame after their size is known. */
export function painted(page) {
  return page.evaluate(async () => {
    for (let frame = 0; frame < 3; ++frame) await new Promise(requestAnimationFrame);
  });
}

/** The view that is in sight. */
export function view(page) {
  return page.locator("main > :not([hidden])");
}

export async function openTab(page, title) {
  await page.locator("nav").getByRole("link", { name: title, exact: true }).click();
  await page.locator("nav [aria-current]", { hasText: title }).waitFor();
  await painted(page);
}

export function setting(page, key) {
  return page.evaluate((name) => new URLSearchParams(location.hash.split("?")[1]).get(name), key);
}

/** The rows of a table, each as its cells by the title of their column. */
export function rowsOf(scope, label) {
  return scope.locator(`table[aria-label="${label}"]`).evaluate((table) => {
    const titles = [...table.tHead.rows[0].cells].map((cell) => cell.textContent);
    const entries = (row) => [...row.cells].map((cell, index) => [titles[index], cell.textContent]);
    return [...table.tBodies[0].rows].map((row) => Object.fromEntries(entries(row)));
  });
}
