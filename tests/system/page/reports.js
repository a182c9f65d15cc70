// The report folders that conftest.py has made, under REPORTS, and one window for all tests.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { addressOf, launch, visit } from "./browser.js";

const browser = await launch();
let tab = await browser.newPage();
after(() => browser.close());

export const PHONE = { viewport: { width: 380, height: 760 } };
export const TABLET = { viewport: { width: 900, height: 800 } };
export const LAPTOP = { viewport: { width: 1280, height: 800 } };

export function storedText(name, file) {
  return readFileSync(join(process.env.REPORTS, name, file), "utf8");
}

export function stored(name, file) {
  return JSON.parse(storedText(name, file));
}

/** Writes a report's page again as `file`, with what no program gives reliably put into its profile. */
export function editedPage(name, file, edit) {
  const block = /(?<=<script [^>]*id="profiling-data"[^>]*>).*?(?=<\/script>)/s;
  const page = storedText(name, "report.html").replace(block, (text) => {
    const data = JSON.parse(text);
    edit(data);
    return JSON.stringify(data).replaceAll("<", "\\u003c");
  });
  writeFileSync(join(process.env.REPORTS, file), page);
  return file;
}

/** `where` is a report's name or a page's file name, with an optional "#route". */
export function pageTest(title, where, use, { skip, ...options } = {}) {
  const [, name, route] = /^([^#]*)(.*)$/.exec(where);
  const file = join(process.env.REPORTS, name.endsWith(".html") ? name : `${name}/report.html`);
  test(title, { skip }, () =>
    visit(tab, addressOf(file, route), use, options).catch(async (error) => {
      // A navigation that is still under way would fail the next test too.
      await tab.close();
      tab = await browser.newPage();
      throw error;
    }),
  );
}

/** A function of a profile, with its index. */
export function functionNamed(profile, name) {
  const index = profile.functions.findIndex((fn) => new RegExp(`(^|::| )${name}(\\(|$)`).test(fn.name));
  return { index, ...profile.functions[index] };
}
