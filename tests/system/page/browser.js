// A headless browser on pages from disk. A console message or a request to anything but the page fails a test.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import playwright from "playwright-core";

/** Tests share a loaded machine. */
export const PATIENCE_MS = 120_000;

export const IS_FIREFOX = process.env.BROWSER === "firefox-esr";

/**
 * BROWSER is "chromium" or "firefox-esr", and BROWSER_PATH its program. Playwright's `firefox` needs a patched
 * build. Its WebDriver BiDi driver takes a stock one, and has this name in the version that package.json pins.
 */
export function launch() {
  const executablePath = process.env.BROWSER_PATH;
  if (!IS_FIREFOX)
    return playwright.chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  const firefoxUserPrefs = {
    // It stays off the network, and starts no process that a page from disk can do without.
    "network.dns.disabled": true,
    "network.proxy.type": 0,
    "dom.ipc.processPrelaunch.enabled": false,
    "dom.ipc.keepProcessesAlive.file": 1,
  };
  return playwright._bidiFirefox.launch({ executablePath, firefoxUserPrefs, timeout: PATIENCE_MS });
}

export function addressOf(file, route = "") {
  return pathToFileURL(file).href + route;
}

/** Opens the address afresh and runs `use`, then checks that the page kept quiet. */
export async function visit(page, address, use, options = {}) {
  const { viewport = { width: 1360, height: 900 }, colorScheme = "light" } = options;
  const complaints = [];
  const listeners = Object.entries({
    console: (message) => complaints.push(`console: ${message.text()}`),
    pageerror: (error) => complaints.push(error.stack),
    dialog: (dialog) => complaints.push(`dialog: ${dialog.message()}`) && dialog.dismiss(),
    request: (request) => {
      const isPage = request.isNavigationRequest() && request.url().startsWith("file:");
      if (!isPage) complaints.push(`request: ${request.url()}`);
    },
  });
  page.setDefaultTimeout(PATIENCE_MS);
  await page.goto("about:blank");
  await page.setViewportSize(viewport);
  await page.emulateMedia({ colorScheme });
  for (const [event, listener] of listeners) page.on(event, listener);
  try {
    await page.goto(address);
    await page.locator("h1").waitFor();
    await painted(page);
    await use(page);
    await painted(page);
  } finally {
    for (const [event, listener] of listeners) page.off(event, listener);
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

export function inspector(page) {
  return page.getByRole("complementary");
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
